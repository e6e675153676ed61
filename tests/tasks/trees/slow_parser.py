"""The parser's states as lists of objects, and OpenNLP's features built from them as strings."""

import math
from dataclasses import dataclass, replace
from itertools import groupby, product

from tagger.tasks.trees.heads import HeadRules
from tagger.tasks.trees.sets import PUNCTUATION

RULES = HeadRules.english()


@dataclass(frozen=True)
class Node:
    type: str
    head: int
    start: int
    end: int
    children: tuple = ()
    label: str = ""


def head_of(rules, label, child_labels):
    order = range(len(child_labels))
    for direction, wanted in rules.passes_of(label):
        for index in order if direction == "left" else reversed(order):
            if not wanted or child_labels[index] in wanted:
                return index


def phrase(kind, children):
    head = children[head_of(RULES, kind, [child.type for child in children])].head
    return Node(kind, head, children[0].start, children[-1].end, tuple(children))


@dataclass(frozen=True)
class State:
    words: list
    tags: list
    nodes: tuple
    at: int = 0

    @classmethod
    def of(cls, words, tags, chunks):
        nodes, numbers = [], [sum(chunk[0] != "I" for chunk in chunks[: t + 1]) for t in range(len(tags))]
        for _, group in groupby(range(len(tags)), numbers.__getitem__):
            leaves = [Node(tags[t], t, t, t + 1) for t in group]
            if kind := chunks[leaves[0].start][2:]:
                nodes.append(phrase(kind, leaves))
            elif leaves[0].type not in PUNCTUATION:
                nodes += leaves
        return cls(words, tags, tuple(nodes))

    @property
    def begin(self):
        return max((i for i, node in enumerate(self.nodes) if node.label.startswith("S-")), default=-1)

    @property
    def run(self):
        return self.nodes[self.begin].label[2:] if self.begin >= 0 else ""

    def node(self, i):
        return self.nodes[i] if 0 <= i < len(self.nodes) else None

    def gap(self, right):
        """The tags of the punctuation before this node."""
        if not 0 <= right <= len(self.nodes):
            return []
        end = self.nodes[right].start if self.node(right) else len(self.tags)
        return self.tags[self.nodes[right - 1].end if right else 0 : end]

    def labelled(self, label):
        nodes = list(self.nodes)
        nodes[self.at] = replace(nodes[self.at], label=label)
        return replace(self, nodes=tuple(nodes))

    def after(self, completes):
        if not completes:
            return replace(self, at=self.at + 1)
        made = phrase(self.run, self.nodes[self.begin : self.at + 1])
        return replace(self, nodes=(*self.nodes[: self.begin], made, *self.nodes[self.at + 1 :]), at=self.begin)


def build_features(state):
    def atoms(k):
        if not (node := state.node(state.at + k)):
            return f"{k}=eos", f"{k}*=eos"
        kind = f"{node.label}|{node.type}" if k < 0 else node.type
        return f"{k}={kind}|{state.words[node.head]}", f"{k}*={kind}"

    def marks(right):
        return [f"{right - (right <= 0)}={tag}" for tag in state.gap(state.at + right)]

    found = ["default", *marks(-1), *marks(0), *marks(1), *marks(2)]
    found += [",".join(pair) for pair in (*product(atoms(0), marks(1)), *product(marks(0), atoms(0)))]
    for first, size in [*product(range(-2, 3), [1]), (-1, 2), (0, 2), (-2, 3), (-1, 3), (0, 3)]:
        choices = [atoms(first)]
        for k in range(first + 1, first + size):
            choices += filter(None, [marks(k), atoms(k)])
        found += map(",".join, product(*choices))
    run = state.nodes[max(state.begin, 0) : state.at]
    return found + ["bracketsmatch"] * (state.nodes[state.at].type == "-RRB-" and "-LRB-" in [n.type for n in run])


def check_features(state):
    x, begin, at, words = state.run, state.begin, state.at, state.words
    *earlier, last = run = state.nodes[begin : at + 1]
    found = ["default", f"fl={state.nodes[0].label}"]
    for name, node in (("begin", run[0]), ("last", last)):
        found += [f"c{name}={node.type}|{words[node.head]}|{x}", f"c{name}*={node.type}|{x}"]
    for child in earlier:
        a, b = (f"{node.type}|{words[node.head]}" for node in (child, last))
        found += [f"cil={x},{a},{b}", f"ci*l={x},{child.type},{b}", f"cil*={x},{a},{last.type}"]
        found.append(f"ci*l*={x},{child.type},{last.type}")
    marked = [each for i, child in enumerate(earlier, begin + 1) for each in (child.type, *state.gap(i))]
    found += [f"p={x}->{','.join(node.type for node in run)}", f"pp={x}->{','.join([*marked, last.type])}"]
    for k in (-1, -2, 1, 2):
        node, gap = state.node(i := begin + k if k < 0 else at + k), state.gap(i + (k < 0))
        bare = f"{x}|{node.type if node else 'eos'}"
        lexical = f"{words[node.head]}|{bare}" if node else bare
        found += [f"s{k}={lexical}|{gap[0]}"] if gap else [f"s{k}={lexical}", f"s{k}*={bare}"]
        found += [f"s{k}*={start}|{tag}" for tag in gap for start in (bare, x)]
    return found


def classifier(decision, features):
    """From a state to the logarithm of each outcome's probability."""
    outcomes, weights, temperature, _ = decision
    rows = {name: slice(*weights.offsets[f : f + 2]) for f, name in enumerate(weights.names.tolist())}

    def classify(state):
        scores = [0.0] * len(outcomes)
        for row in filter(None, map(rows.get, features(state))):
            for outcome, value in zip(weights.outcomes[row].tolist(), weights.values[row].tolist(), strict=True):
                scores[outcome] += value / temperature
        total = math.log(sum(map(math.exp, scores)))
        return {outcome: score - total for outcome, score in zip(outcomes, scores, strict=True)}

    return classify


def every_parse(state, score, floor, build, check):
    """The score and root of each derivation above the floor."""
    is_last = state.at == len(state.nodes) - 1
    for label, chance in build(state).items():
        is_legal = label[2:] == state.run if label[0] == "C" else label != "S-TOP" or not state.at
        if not is_legal or score + chance < floor:
            continue
        labelled = state.labelled(label)
        is_deep = any(node.children for node in labelled.nodes[labelled.begin : state.at + 1])
        for outcome, further in check(labelled).items():
            total, is_top = score + chance + further, labelled.run == "TOP"
            if total < floor or not (not is_last if outcome == "i" else is_last or (is_deep and not is_top)):
                continue
            if outcome == "c" and is_top:
                yield total, labelled.after(True).nodes[0]
            else:
                yield from every_parse(labelled.after(outcome == "c"), total, floor, build, check)
