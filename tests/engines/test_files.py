import gc
import gzip
import subprocess
import sys
import tempfile

import pyarrow as pa
import pyarrow.csv
import pyarrow.parquet as pq
import pytest
from engine_tables import assert_same_tree, mixed_table
from support import WEATHER

import gaintree as gt
from gaintree.engines import connections, files, stretches
from gaintree.tables.files import read_file

TABLE = mixed_table().drop_columns(["wait", "price"])


@pytest.fixture
def little_memory(monkeypatch):
    monkeypatch.setattr(files, "_SMALL_FILE_BYTES", 0)
    monkeypatch.setattr(files, "_SMALL_NEED_BYTES", 0)
    monkeypatch.setattr(connections, "usable_memory", lambda: 10_000)


def write_parts(folder, header, parts):
    for number, rows in enumerate(parts):
        (folder / f"{number}.csv").write_text("\n".join([header, *rows]) + "\n")
    (folder / "whole.txt").write_text("\n".join([header, *(row for rows in parts for row in rows)]) + "\n")
    return folder / "*.csv"


def test_a_pattern_of_parquet_files_is_one_table(tmp_path):
    pq.write_table(TABLE[:1000], tmp_path / "a [1].parquet")
    pq.write_table(TABLE[1000:].select(TABLE.column_names[::-1]), tmp_path / "b's.parquet")
    assert_same_tree(gt.fit(tmp_path / "*.parquet", local_rows=500), gt.fit(TABLE))


def test_partition_folders_are_columns_but_not_the_target(tmp_path):
    pq.write_to_dataset(TABLE.select(["town", "size", "label"])[:50], tmp_path, ["town"])
    assert files.open_if_large(tmp_path / "**" / "*.parquet").columns == ["town", "size", "label"]


def test_a_file_that_fits_is_read_whole():
    assert files.open_if_large(WEATHER) is None


@pytest.mark.usefixtures("little_memory")
@pytest.mark.parametrize("name", ["table.csv", "table.csv.gz", "table.parquet"])
def test_a_large_file_gives_the_tree_that_reading_it_whole_does(tmp_path, name):
    path = tmp_path / name
    (pq.write_table if name.endswith("parquet") else pyarrow.csv.write_csv)(TABLE, path)
    if name.endswith("gz"):
        path.write_bytes(gzip.compress(path.read_bytes()))
    assert files.open_if_large(path) is not None
    assert_same_tree(gt.fit(path, ignore="day"), gt.fit(read_file(path), ignore="day"))


@pytest.mark.usefixtures("little_memory")
def test_text_is_read_as_people_save_it(tmp_path):
    rows = [
        f"0{row % 3};{row % 7},5;{('None', '?', ' 甲 ')[row % 3]};{('no', 'yes')[row % 7 > 2]}"
        for row in range(900)
    ]
    path = tmp_path / "table.csv"
    path.write_text("\n".join(["销售记录", "", "代码;价格;类型;是否购买", *rows]), encoding="gbk")
    relation = files.open_if_large(path, encoding="gbk")
    assert relation.columns == ["代码", "价格", "类型", "是否购买"]
    assert {("00", 0.5, "None", "no"), ("01", 4.5, None, "yes")} <= set(relation.fetchall())


def test_a_columns_type_is_settled_by_all_its_stretches(tmp_path, monkeypatch):
    monkeypatch.setattr(stretches, "STRETCH_CELLS", 1)
    parts = [
        ["1,NA,2024-01-01,NA,7,no"] * 20,
        ["1.5,3,2024-01-02 10:00,a,8,yes"] * 20,
        ["2,4,,b,09,no"] * 20,
        ["3,,2024-01-03,NA,7,yes"] * 20,
    ]
    pattern = write_parts(tmp_path, "widens,late,when,text,code,y", parts)
    options = {"algorithm": "id3", "categorical": "code"}
    assert_same_tree(gt.fit(pattern, **options), gt.fit(tmp_path / "whole.txt", **options))
    with pytest.raises(gt.GaintreeError, match=r"'code' .* numbers in one part and text in another"):
        gt.fit(pattern)


def test_a_bad_cell_is_named_by_its_file_and_row(tmp_path):
    numbers = [f"{row},a" for row in range(100)]
    with pytest.raises(gt.GaintreeError, match=r"row 3 of .*1\.csv has 'oops'"):
        gt.fit(write_parts(tmp_path, "x,y", [numbers, ["1,a", "2,b", "oops,a"]]))


def test_files_must_share_their_columns(tmp_path):
    pattern = write_parts(tmp_path, "x,y", [["1,a"]])
    (tmp_path / "1.csv").write_text("y,x\nb,2\n")
    assert sorted(files.open_if_large(pattern).fetchall()) == [(1, "a"), (2, "b")]
    (tmp_path / "2.csv").write_text("x,z\n1,b\n")
    with pytest.raises(gt.GaintreeError, match="only one of them has 'y', 'z'"):
        gt.fit(pattern)


def test_a_damaged_part_is_named(tmp_path):
    pq.write_table(pa.table({"x": [1], "y": [2]}), tmp_path / "a.parquet")
    (tmp_path / "b.parquet").write_bytes(b"PAR1\x15 and no more of it")
    with pytest.raises(gt.GaintreeError, match=r"b\.parquet"):
        gt.fit(tmp_path / "*.parquet")


def test_without_duckdb_the_error_names_the_extra(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "duckdb", None)
    with pytest.raises(gt.GaintreeError, match=r"gaintree\[duckdb\]"):
        gt.fit(write_parts(tmp_path, "x,y", [["1,a"], ["2,b"]]))


def test_no_temporary_folder_outlives_the_fit(tmp_path, monkeypatch):
    pattern = write_parts(tmp_path, "x,y", [["1,a"], ["2,b"]])
    (tmp_path / "temporary").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "temporary"))
    gt.fit(pattern)
    gc.collect()
    assert not list((tmp_path / "temporary").iterdir())


def test_the_command_line_takes_a_pattern(tmp_path):
    header, *rows = WEATHER.read_text().splitlines()
    command = [sys.executable, "-m", "gaintree", "fit", write_parts(tmp_path, header, [rows[:6], rows[6:]])]
    done = subprocess.run([*command, "--algorithm", "id3"], capture_output=True, encoding="utf-8", check=True)
    assert done.stdout.strip() == str(gt.fit(WEATHER, algorithm="id3")).strip()
    refused = subprocess.run([*command, "--algorithm", "c45"], capture_output=True, encoding="utf-8")
    assert refused.returncode == 1
    assert "c45 needs the whole table in memory" in refused.stderr
