"""Reading a picture back, as a viewer would."""

import xml.etree.ElementTree as ET

import pygraphviz

SVG = "{http://www.w3.org/2000/svg}"


def words(svg):
    """The lines of text of each box, branch label and legend line."""
    groups = ET.fromstring(svg).iterfind(f".//{SVG}g[@class='node']")
    return [[text.text.replace("\xa0", " ") for text in group.iter(f"{SVG}text")] for group in groups]


def every_line(svg):
    return [line for lines in words(svg) for line in lines]


def graph_of(tree, **options):
    return pygraphviz.AGraph(string=tree.to_dot(**options))


def ends(graph):
    return [node for node in graph if graph.out_degree(node) == 0]


def highlighted(graph):
    return {int(node[1:]) for node in graph if float(node.attr["penwidth"]) > 1}
