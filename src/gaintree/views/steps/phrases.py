"""Every sentence of the working, in English and in Chinese."""

from collections.abc import Iterable, Mapping, Sequence

from gaintree.model.conditions import Condition
from gaintree.model.errors import counted
from gaintree.model.schema import Value
from gaintree.model.wording import Language, condition_text, rows_text, value_text, weight_text

# Beyond this many classes, the lightest are counted together.
MOST_CLASSES = 6
_MOST_NAMES = 12
_MOST_CATEGORIES = 8

_PHRASES = {
    # Punctuation
    "space": (" ", ""),
    "comma": (", ", "、"),
    "clause": ("; ", "，"),
    "quoted": ("{}", "“{}”"),
    "count": ("{}: {}", "{}：{}"),
    "count separator": (", ", "，"),
    "brackets": ("({})", "（{}）"),
    "and more": ("{} and {:,} more", "{}及另外 {:,} 个"),
    "other classes": ("others", "其他"),
    # Introduction
    "id3": ("ID3", "ID3"),
    "c45": ("C4.5", "C4.5"),
    "compact": ("Compact tree", "紧凑决策树"),
    "title": ("{algorithm}, step by step: {target}", "{algorithm}：“{target}”的逐步计算过程"),
    "table": (
        "The table has {rows} and {classes}. Its features are: {features}.",
        "训练集包含 {rows}，共 {classes}；属性集合为 {{{features}}}。",
    ),
    "none": ("none", ""),
    "weighted": (
        "The rows have weights, and every count below is a sum of weights.",
        "样例带有权重，下文的样例数均指权重之和。",
    ),
    "rescaled": (
        "The weights averaged less than 1, so each was multiplied by {:.6g}.",
        "因权重的均值小于 1，已将其全部乘以 {:.6g}。",
    ),
    "ignored": ("Left out as asked: {}.", "按要求未使用的列：{}。"),
    "set aside": (
        "Set aside, since they only name the rows: {} (keep brings them back).",
        "{}的取值几乎各不相同，只起标识作用，故不作为候选属性（可用 keep 选项保留）。",
    ),
    "notation": (
        "At each node, D is its rows and pₖ the share of class k. A feature a divides D into subsets Dᵛ:",
        "记 D 为当前结点的样例集合，pₖ 为其中第 k 类样例所占的比例。属性 a 将 D 划分为若干子集 Dᵛ，则",
    ),
    "rule": ("The feature with the highest {} is chosen.", "每个结点选择{}最大的属性进行划分。"),
    "ratio rule": (
        "The gain ratio is the gain divided by IV(a), the entropy of the branches' sizes.",
        "增益率等于增益除以属性的固有值 IV(a)，即各分支样例数的信息熵。",
    ),
    "numbered": ("Rows are numbered from 1 in the table's order.", "样例按其在表中的顺序从 1 起编号。"),
    "id3 cuts": (
        "A numeric feature is cut in two at the best midpoint of neighbouring values, and may be cut again.",
        "连续属性采用二分法：以相邻取值的中点为候选划分点，取其中最优者；该属性还可用于后代结点。",
    ),
    "c45 cuts": (
        "A numeric feature is cut in two where the gain is highest. The threshold is the table's largest "
        "value that is not above the middle of that gap.",
        "连续属性采用二分法，在增益最大处划分；划分点取训练集中不超过该处中点的最大取值。",
    ),
    "missing value": ("Missing counts as a value of its own.", "缺失被视为一种单独的取值。"),
    "compact cuts": (
        "Every split has two branches: a cut of a number, or two groups of categories.",
        "每次划分都是二分：连续属性取一个划分点，离散属性的取值则分为两组。",
    ),
    "rounding": (
        "Figures are rounded only for printing, so a sum by hand may differ in the last digit.",
        "数值仅在显示时舍入，末位可能与手算结果略有出入。",
    ),
    "cut short": (
        "The tree goes on, but the working is cut at depth {}; show_depth (--show-depth) shows more.",
        "计算过程在深度 {} 处截断，更深的结点从略；可用 show_depth（--show-depth）显示更多。",
    ),
    # Measures, in a sentence and over a column
    "gain": ("information gain", "信息增益"),
    "gain_ratio": ("gain ratio", "增益率"),
    "gini": ("Gini gain", "基尼增益"),
    "entropy": ("entropy", "信息熵"),
    "gini impurity": ("Gini impurity", "基尼值"),
    "gain column": ("gain", "增益"),
    "penalty column": ("penalty taken off", "已减去的惩罚项"),
    "IV": ("IV", "固有值"),
    "feature": ("feature", "属性"),
    "threshold": ("threshold", "划分点"),
    "subset": ("subset", "子集"),
    "branch": ("branch", "取值"),
    "rows": ("rows", "样例数"),
    "row numbers": ("row numbers", "样例编号"),
    # A node
    "step": ("Step {}. {}", "第 {} 步：{}"),
    "root": ("the root", "根结点"),
    "holds": ("D has {rows} {counts}.", "该结点的样例集合 D 包含 {rows}{counts}。"),
    "holds numbered": (
        "D has {rows} {counts}: {numbers}.",
        "该结点的样例集合 D 包含编号为 {numbers} 的 {rows}{counts}。",
    ),
    "holds weighted": (
        "D has the rows {numbers}, which weigh {weight} in all {counts}.",
        "该结点的样例集合 D 包含编号为 {numbers} 的样例，权重之和为 {weight}{counts}。",
    ),
    "holds shared": (
        "Rows with a missing value count here in part.",
        "含缺失值的样例只以部分权重进入该结点。",
    ),
    "its impurity": ("Its {} is", "其{}为"),
    "try": (
        "Splitting on {name} gives {n:,} subsets:",
        "若使用属性{name}对 {of} 进行划分，可得到 {n:,} 个子集：",
    ),
    "try cut": (
        "The best cut of {name} is at {threshold}, which gives {n:,} subsets:",
        "对属性{name}采用二分法，最优划分点为 {threshold}，可得到 {n:,} 个子集：",
    ),
    "known only": (
        "{name} is known for {known} of the {rows}. These form D̃; the gain is found on them and "
        "multiplied by their share ρ = {share}.",
        "属性{name}有缺失值：{rows}中有 {known} 个取值已知，记为 D̃。"
        "先在 D̃ 上计算增益，再乘以其所占比例 ρ = {share}。",
    ),
    "penalty": (
        "A split can look good by luck, above all the best of many, so a penalty of {} is taken off:",
        "划分的效果带有偶然性，可选的划分方式越多越是如此，因此须从增益中减去惩罚项 {}：",
    ),
    "hidden subsets": ("… and {:,} smaller", "…另有 {:,} 个较小的子集"),
    "hidden sums": (
        "These are the best {:,} of {:,} candidates; show_candidates (--show-candidates) shows more.",
        "以上只列出最优的 {:,} 个候选属性（共 {:,} 个）的算式；"
        "可用 show_candidates（--show-candidates）显示更多。",
    ),
    "compare": ("The candidates side by side:", "各候选属性的计算结果如下："),
    "hidden candidates": ("… and {:,} more", "…另有 {:,} 个"),
    "chosen": ("← chosen", "← 选中"),
    "tied": ("tied", "并列"),
    "below average": ("gain below average", "增益低于平均水平"),
    "no gain after the penalty": ("no gain after the penalty", "减去惩罚项后已无增益"),
    "branches too small": ("branches too small", "分支的样例过少"),
    "constant": ("one value only", "取值全部相同"),
    "average": (
        "A lopsided split can have a high ratio with little gain, so only candidates with at least the "
        "average gain, {}, compete.",
        "增益率准则偏好取值少或分支悬殊的划分，因此先找出增益不低于平均水平（{}）的属性，"
        "再从中选择增益率最高的。",
    ),
    "slack": ("A gain within {:g} of the average is enough.", "与平均水平相差不超过 {:g} 的也算在内。"),
    "not averaged": ("The average leaves out {}, with too many values.", "{}的取值过多，未计入平均值。"),
    "only": (
        "{name} is the only candidate, so the node splits on it.",
        "可选的属性只有{name}，于是它被选为划分属性。",
    ),
    "only left": (
        "That leaves only {name}, so the node splits on it.",
        "满足条件的只有{name}，于是它被选为划分属性。",
    ),
    "best": (
        "{name} has the highest {measure}, {value}, so the node splits on it.",
        "显然，属性{name}的{measure}最大（{value}），于是它被选为划分属性。",
    ),
    "tie": (
        "{names} tie for the highest {measure}, {value}. The tie goes to the first in the table, so the "
        "node splits on {name}.",
        "{names}这 {n} 个属性均取得了最大的{measure}（{value}），可任选其中之一；"
        "这里取表中最靠前的{name}作为划分属性。",
    ),
    "hopeful": (
        "No candidate gains more than its penalty. But features can tell together what none tells alone, "
        "so the node splits on the nearest miss, {name}, and pruning will judge it.",
        "各属性的增益都不足以抵消惩罚项。但单独无用的属性组合起来可能有用，"
        "因此先以损失最小的{name}进行划分，留待剪枝时检验。",
    ),
    "positive only": ("Those without gain are left out of the average.", "已无增益的属性不计入平均值。"),
    "zero gain": (
        "It gains nothing yet, but ID3 goes on, since the splits below it may.",
        "虽然此时增益为 0，但后续的划分仍可能带来增益，因此 ID3 继续划分。",
    ),
    "shared out": (
        "A row without a value of {} enters every branch, in proportion to the branches' known rows.",
        "在{}上取值缺失的样例将同时进入各个分支，其权重按各分支已知样例的比例分配。",
    ),
    "hidden branches": (
        "Its {:,} smallest branches are not shown; show_branches (--show-branches) shows more.",
        "其中样例最少的 {:,} 个分支从略；可用 show_branches（--show-branches）显示更多。",
    ),
    # Why a node is not split
    "not shown": (
        "It is split further, below the depth shown.",
        "该结点还将继续划分，因超出显示的深度而从略。",
    ),
    "empty": (
        "No row has this value here, so the branch takes its parent's class: {label}.",
        "该分支的样例集合为空，不能划分；将其标记为叶结点，类别取父结点的类别，即{label}。",
    ),
    "pure": (
        "There is only one class, so this is a leaf: {label}.",
        "样例全属于同一类别，无需划分，将该结点标记为叶结点，类别为{label}。",
    ),
    "max_depth": (
        "The node is at max_depth = {max_depth}, and is not split.",
        "该结点已达到最大深度（max_depth = {max_depth}），不再划分。",
    ),
    "min_leaf": (
        "That is too few for two branches of min_leaf = {min_leaf:g} rows.",
        "样例过少，不足以使两个分支各含 {min_leaf:g} 个样例（min_leaf），不再划分。",
    ),
    "min_gain": (
        "The best candidate's gain is not above min_gain = {min_gain:g}.",
        "最优属性的增益未超过阈值（min_gain = {min_gain:g}），不再划分。",
    ),
    "weak splits": (
        "The best split is weak, and so were the last few above it, so growing stops here.",
        "最优划分的增益很小，且此前已连续数次如此，因此不再划分。",
    ),
    "no features left": ("No feature is left to split on.", "当前属性集为空，无法划分。"),
    "rows alike": (
        "The rows agree on every feature, so nothing can separate them.",
        "所有样例在所有属性上取值相同，无法划分。",
    ),
    "no good split": (
        "No candidate has both a positive gain and enough rows in its branches.",
        "没有哪个属性既能带来正的增益，又能使分支含有足够的样例，不再划分。",
    ),
    "majority": (
        "It is a leaf with the majority class: {label}.",
        "将其标记为叶结点，类别取样例最多的{label}。",
    ),
    "class tie": (
        "It is a leaf. Its classes are tied, and the first in sorted order wins: {label}.",
        "将其标记为叶结点；样例最多的类别不止一个，取排序最靠前的{label}。",
    ),
    "smoothed": (
        "It is a leaf. With its parent's class shares mixed in, the likeliest class is {label}.",
        "将其标记为叶结点；结合父结点的类别比例作平滑后，概率最大的类别为{label}。",
    ),
    # Pruning
    "collapsed": ("Collapsing", "合并无效的划分"),
    "pruned": ("Pruning", "后剪枝"),
    "max_leaves": ("Cutting back to max_leaves", "限制叶结点数（max_leaves）"),
    "collapsed rule": (
        "A subtree that makes no fewer training errors than a leaf would is replaced by that leaf.",
        "若一棵子树在训练集上的错误数并不少于单个叶结点，则将其替换为叶结点。",
    ),
    "pruned rule": (
        "From the bottom up, a subtree becomes a leaf unless it should make fewer errors on new rows.",
        "自底向上考察各个非叶结点：若子树在新样例上的估计错误数并不少于单个叶结点，则将其替换为叶结点。",
    ),
    "max_leaves rule": (
        "Of the ways to cut the tree back to max_leaves = {max_leaves}, that with the fewest errors wins.",
        "在使叶结点不超过 {max_leaves} 个的所有剪枝方案中，取错误数最少的一种。",
    ),
    "estimate": (
        "A leaf's errors are estimated by the upper limit of its training errors, at confidence {:g}.",
        "叶结点的估计错误数取其训练错误数的置信上限（置信因子为 {:g}）。",
    ),
    "charge": ("Each leaf is charged {:.3f} more.", "每个叶结点另计 {:.3f} 的代价。"),
    "raising": (
        "A node's largest branch may also be raised to take its place. The simpler tree wins unless it is "
        "worse by more than 0.1.",
        "也可以用样例最多的分支取代该结点（子树提升）。估计错误数多出不超过 0.1 时，优先选择较简单的树。",
    ),
    "node": ("node", "结点"),
    "as leaf": ("errors as a leaf", "作为叶结点的错误数"),
    "as subtree": ("as a subtree", "子树的错误数"),
    "leaves": ("its leaves", "子树的叶结点数"),
    "decision": ("decision", "决策"),
    "kept": ("keep", "保留"),
    "cut": ("prune → {label}", "剪枝 → {label}"),
    "replaced": (
        "replace by a subtree that tests {name} ({errors:.2f})",
        "改用以{name}划分的子树（{errors:.2f}）",
    ),
    "hidden verdicts": ("Only the nodes nearest the root are listed.", "表中只列出靠近根结点的部分。"),
    "shrunk": ("The tree goes from {:,} leaves to {:,}.", "叶结点由 {:,} 个减少到 {:,} 个。"),
    "unchanged": ("Nothing is removed.", "没有子树被剪去。"),
    "empty leaves": ("Empty branches are not counted.", "空分支未计入。"),
    # The result
    "result": ("The tree", "最终得到的决策树"),
    "more branches": ("… {:,} more branches", "…另有 {:,} 个分支"),
    "folded": (
        "It has {:,} leaves; … marks what is not shown.",
        "全树共有 {:,} 个叶结点，“…”表示从略的部分。",
    ),
    "stump": (
        'The rows support no split well enough to trust on new data. For the full tree, use algorithm="id3".',
        '现有样例不足以支持任何可靠的划分，故只剩一个叶结点。若要得到完整的决策树，请使用 algorithm="id3"。',
    ),
}


def main_classes(counts: Mapping[int, float]) -> list[int]:
    """The classes to name: all of them, or the heaviest."""
    if len(counts) <= MOST_CLASSES:
        return list(counts)
    return sorted(sorted(counts, key=lambda label: -counts[label])[: MOST_CLASSES - 1])


class Phrases:
    """Call it with a phrase's key and what fills it."""

    def __init__(self, lang: Language, classes: Sequence[Value]) -> None:
        self._lang, self._classes, self._is_chinese = lang, classes, lang == "zh"

    def __call__(self, key: str, /, *args: object, **named: object) -> str:
        return _PHRASES[key][self._is_chinese].format(*args, **named)

    def sentences(self, *sentences: str) -> str:
        return self("space").join(filter(None, sentences))

    def heading(self, key: str) -> str:
        text = self(key)
        return text[0].upper() + text[1:]

    def quoted(self, value: object) -> str:
        return self("quoted", value_text(value))

    def names(self, values: Iterable[object], *, is_quoted: bool = True) -> str:
        texts = list(map(self.quoted if is_quoted else value_text, values))
        shown = (self("comma") if is_quoted else ", ").join(texts[:_MOST_NAMES])
        return shown if len(texts) <= _MOST_NAMES else self("and more", shown, len(texts) - _MOST_NAMES)

    def label(self, place: int) -> str:
        return value_text(self._classes[place])

    def rows(self, weight: float) -> str:
        return f"{weight_text(weight)} 个样例" if self._is_chinese else rows_text(weight)

    def classes(self) -> str:
        number = len(self._classes)
        return f"{number:,} 个类别" if self._is_chinese else counted(number, "class", "classes")

    def counts(self, counts: Mapping[int, float]) -> str:
        named = main_classes(counts)
        parts = [self("count", self.label(label), weight_text(counts[label])) for label in named]
        if rest := sum(weight for label, weight in counts.items() if label not in named):
            parts.append(self("count", self("other classes"), weight_text(rest)))
        return self("brackets", self("count separator").join(parts)) if parts else ""

    def condition(self, condition: Condition) -> str:
        return condition_text(condition, self._lang, most=_MOST_CATEGORIES)

    def path(self, conditions: Sequence[Condition]) -> str:
        return self("clause").join(map(self.condition, conditions)) or self("root")
