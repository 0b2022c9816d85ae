"""A picture's own words, in each language. A pair is a singular and a plural."""

from gaintree.model.wording import Language

_WORDS: dict[Language, dict[str, str | tuple[str, str]]] = {
    "en": {
        "rows": ("{} row", "{} rows"),
        "part": ("{1} of {0} row", "{1} of {0} rows"),
        "empty": "no rows",
        "leaves": ("{} leaf folded", "{} leaves folded"),
        "likeliest": "likeliest: {}",
        "more": ("{} more branch", "{} more branches"),
        "others": "others",
        "value": "this row: {}",
        "missing": "missing",
        "answer": "Highlighted row: {} = {} ({})",
        "stopped": "no branch fits; it stops here",
        "folded": "Folded to stay readable: the whole tree has {} leaves.",
        "own class": "box's own class",
        "other classes": "other classes",
    },
    "zh": {
        "rows": "{} 个样本",
        "part": "{1} / {0} 个样本",
        "empty": "无样本",
        "leaves": "已折叠 {} 个叶结点",
        "likeliest": "最可能：{}",
        "more": "其余 {} 个分支",
        "others": "其他",
        "value": "该样本：{}",
        "missing": "缺失",
        "answer": "高亮样本：{} = {}（{}）",
        "stopped": "无匹配分支，止于此结点",
        "folded": "部分结点已折叠，整棵树共有 {} 个叶结点。",
        "own class": "本结点的类别",
        "other classes": "其他类别",
    },
}


def say(lang: Language, phrase: str, *parts: str) -> str:
    """The phrase with its parts filled in. The first part chooses between singular and plural."""
    template = _WORDS[lang][phrase]
    return (template if isinstance(template, str) else template[parts[0] != "1"]).format(*parts)
