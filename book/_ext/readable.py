"""Make figures and wide tables readable on any screen."""

from pathlib import Path

from docutils import nodes
from PIL import Image
from sphinx.application import Sphinx


def _figures(app: Sphinx, tree: nodes.document) -> None:
    for figure in tree.findall(nodes.figure):
        image, caption = figure.next_node(nodes.image), figure.next_node(nodes.caption)
        if image is None or caption is None:
            continue
        image["width"] = "30rem"  # Sphinx links a resized image to the whole one
        if image["uri"].endswith(".png"):
            with Image.open(Path(app.srcdir, image["uri"])) as picture:
                # The style sheet scales by the inch, so that type is of one size in every figure.
                inches = picture.width / picture.info["dpi"][0]
                image["width"] = f"{inches:.1f}em"
                figure["classes"].append("plot")
                # A cell has one caption for all its figures, so each carries its own subject.
                if subject := picture.info.get("Title"):
                    caption.insert(0, nodes.strong(text=f"{subject}. "))


def setup(app: Sphinx) -> None:
    app.connect("doctree-read", _figures, priority=900)  # after images have been located
