"""Time fits beyond memory, on generated Parquet files of 20 columns and a label with 10% noise.

python benchmarks/engines.py duckdb [--rows 10000000 100000000] [--continuous 0]
python benchmarks/engines.py spark [--rows 5000000] [--depth 8]
"""

import argparse
import multiprocessing
import os
import resource
import sys
import tempfile
import threading
import time
import warnings
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from pathlib import Path

import numpy as np
import psutil
import pyarrow as pa
import pyarrow.parquet as pq

import gaintree as gt

FILE_ROWS = 500_000
TEXT_SIZES = (2, 3, 4, 5, 6, 8, 10, 12, 20, 30)
NUMBER_SIZES = (10, 20, 50, 100, 100, 100, 200, 200, 1000, 1000)
TEST_PART = 10**6


def generated(part, n_continuous):
    """Half the columns are text. Of the numbers, the last `n_continuous` are floats that never repeat."""
    random = np.random.default_rng(part)
    t = [random.integers(0, size, FILE_ROWS, np.int8) for size in TEXT_SIZES]
    n = [random.integers(0, size, FILE_ROWS, np.int32) for size in NUMBER_SIZES]
    for at in range(len(n) - n_continuous, len(n)):
        n[at] = n[at] + random.random(FILE_ROWS)
    score = (t[2] % 2) + (t[6] % 3 == 0) + (n[3] > 60) * (1 + t[0]) + (n[9] + 5 * n[6] > 1100) + (t[8] < 4)
    labels = (score >= 2) ^ (random.random(FILE_ROWS) < 0.1)
    words = pa.array([f"value {code}" for code in range(max(TEXT_SIZES))])
    columns = {f"text{at}": pa.DictionaryArray.from_arrays(codes, words) for at, codes in enumerate(t)}
    columns |= {f"number{at}": numbers for at, numbers in enumerate(n)}
    return pa.table(columns | {"label": pa.DictionaryArray.from_arrays(labels.view(np.int8), ["no", "yes"])})


def files_of(parts, options):
    """The files are kept between runs."""
    folder = options.folder / f"continuous-{options.continuous}"
    folder.mkdir(parents=True, exist_ok=True)

    def write(part):
        path = folder / f"{part}.parquet"
        if not path.exists():
            # Without Arrow's schema, the text is read back as plain strings.
            table, unfinished = generated(part, options.continuous), path.with_suffix(".part")
            pq.write_table(table, unfinished, row_group_size=125_000, store_schema=False)
            unfinished.rename(path)
        return str(path)

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return list(pool.map(write, parts))


def parts_of(n_rows):
    return range(max(n_rows // FILE_ROWS, 1))


def timed(function, *args, **options):
    started = time.perf_counter()
    result = function(*args, **options)
    return result, time.perf_counter() - started


def accuracy(tree, test):
    table = pq.read_table(test)
    return (tree.predict(table) == table["label"].to_numpy()).mean()


def scan(files):
    import duckdb

    return sum(len(batch) for batch in duckdb.read_parquet(files).to_arrow_reader(125_000))


def fit_on_duckdb(files, **options):
    import duckdb

    return gt.fit(duckdb.read_parquet(files), **options)


def fit_in_memory(files):
    table, seconds = timed(pq.read_table, files)
    print(f"    (of which reading: {seconds:.1f} s)")
    return gt.fit(table)


def warm_up(files):
    fit_on_duckdb(files, local_rows=FILE_ROWS // 100)


def measure(function, files, **options):
    result, seconds = timed(function, files, **options)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return result, seconds, peak / 1e9


def apart(function, *args, **options):
    """In a new process, whose peak memory is its own."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(function, *args, **options).result()


def on_duckdb(options):
    test = apart(files_of, [TEST_PART], options)
    apart(warm_up, test)
    first = None
    for n_rows in options.rows or [10_000_000, 100_000_000]:
        files = apart(files_of, parts_of(n_rows), options)
        print(f"{len(files) * FILE_ROWS:,} rows")
        _, scanning, _ = apart(measure, scan, files)
        print(f"  plain scan into Arrow: {scanning:.1f} s")
        tree, seconds, peak = apart(measure, fit_on_duckdb, files, progress=sys.stderr.isatty())
        first = first or seconds
        print(
            f"  DuckDB: {seconds:.1f} s, {seconds / scanning:.1f} scans, {seconds / first:.1f}x the first, "
            f"peak {peak:.2f} GB, {tree.n_leaves:,} leaves, test accuracy {accuracy(tree, test):.2%}"
        )
        if n_rows <= options.most_in_memory:
            exact, in_memory, peak = apart(measure, fit_in_memory, files)
            print(
                f"  in memory: {in_memory:.1f} s, peak {peak:.2f} GB, accuracy {accuracy(exact, test):.2%}; "
                f"DuckDB takes {seconds / in_memory:.2f}x, same tree: {str(tree) == str(exact)}"
            )


def start_spark():
    import pyspark
    from pyspark.sql import SparkSession

    warnings.filterwarnings("ignore", category=FutureWarning, module="pyspark")
    os.environ.update(
        SPARK_LOCAL_IP="127.0.0.1",
        SPARK_HOME=str(Path(pyspark.__file__).parent),
        PYSPARK_PYTHON=sys.executable,
    )
    spark = (
        SparkSession.builder.master("local-cluster[2,1,3072]")
        .config("spark.executor.memory", "3g")
        .config("spark.driver.host", "127.0.0.1")
        .config("spark.driver.bindAddress", "127.0.0.1")
        .config("spark.ui.enabled", "false")
        .config("spark.ui.showConsoleProgress", "false")
        .getOrCreate()
    )
    spark.sparkContext.setLogLevel("OFF")
    return spark


def fit_mllib(frame, depth):
    from pyspark.ml import Pipeline
    from pyspark.ml.classification import DecisionTreeClassifier
    from pyspark.ml.feature import StringIndexer, VectorAssembler

    texts = [name for name, kind in frame.dtypes if kind == "string"]
    features = [f"{name}_index" if name in texts else name for name in frame.columns[:-1]]
    stages = [
        StringIndexer(inputCols=texts, outputCols=[f"{name}_index" for name in texts]),
        VectorAssembler(inputCols=features, outputCol="features"),
        DecisionTreeClassifier(labelCol="label_index", maxDepth=depth, impurity="entropy"),
    ]
    return Pipeline(stages=stages).fit(frame)


def kill_an_executor(tracker, after_job, is_over):
    """Once that job has started. Only this script's own descendants are looked at."""
    while tracker.getJobInfo(after_job) is None:
        if is_over.wait(0.05):
            return False
    descendants = psutil.Process().children(recursive=True)
    next(p for p in descendants if any("ExecutorBackend" in word for word in p.cmdline())).kill()
    return True


def on_spark(options):
    [n_rows] = options.rows or [5_000_000]
    files, test = files_of(parts_of(n_rows), options), files_of([TEST_PART], options)
    with start_spark() as spark:
        frame, test_frame = spark.read.parquet(*files), spark.read.parquet(*test)
        few_rows = len(files) * FILE_ROWS // 50
        # Starts the workers, and loads the kernels and the JVM's code, for both.
        warm_up(test)
        gt.fit(test_frame.repartition(2), max_depth=2, local_rows=0)
        fit_mllib(test_frame.limit(20_000).repartition(2), 3)
        print(f"{len(files) * FILE_ROWS:,} rows at depth {options.depth}, on two executors of one core")
        model, peer = timed(fit_mllib, frame, options.depth)
        scored = model.transform(test_frame).selectExpr("avg(int(prediction = label_index))").first()[0]
        print(f"  MLlib: {peer:.1f} s, test accuracy {scored:.2%}")
        tracker = spark.sparkContext.statusTracker()
        for local_rows in (None, few_rows):
            job_before = max(tracker.getJobIdsForGroup())
            tree, seconds = timed(gt.fit, frame, max_depth=options.depth, local_rows=local_rows)
            print(
                f"  gaintree, local_rows={local_rows}: {seconds:.1f} s, {peer / seconds:.1f}x MLlib, "
                f"test accuracy {accuracy(tree, test):.2%}"
            )
        last_job, is_over = max(tracker.getJobIdsForGroup()), threading.Event()
        with ThreadPoolExecutor(1) as pool:
            halfway = last_job + (last_job - job_before) // 2
            killer = pool.submit(kill_an_executor, tracker, halfway, is_over)
            try:
                again, seconds = timed(gt.fit, frame, max_depth=options.depth, local_rows=few_rows)
            finally:
                is_over.set()
        print(f"  executor killed: {killer.result()}, {seconds:.1f} s, same tree: {str(again) == str(tree)}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("engine", choices=["duckdb", "spark"])
    parser.add_argument("--rows", type=int, nargs="+", help=f"multiples of {FILE_ROWS:,}")
    parser.add_argument("--continuous", type=int, default=0, choices=range(len(NUMBER_SIZES) + 1))
    parser.add_argument("--depth", type=int, default=8)
    parser.add_argument("--most-in-memory", type=int, default=10_000_000)
    parser.add_argument("--folder", type=Path, default=Path(tempfile.gettempdir(), "gaintree-benchmark"))
    arguments = parser.parse_args()
    (on_duckdb if arguments.engine == "duckdb" else on_spark)(arguments)
