"""What `lab start` writes: the sheet, its figures and the starter."""

from pathlib import Path
from string import Template

from ..engine.shell import command_line
from ..explain.formats import files_of, markdown_items
from ..explain.nor_latch import NorLatch
from ..explain.report import Section
from ..explain.sections import Explanation
from ..hdl import make_block
from ..netlist.from_amaranth import read
from .example_runs import example_move, example_run
from .feedback import figure_of
from .starters import starter
from .task import Example, Lab, Part

SHEETS = Path(__file__).parent / "sheets"


def handout(lab: Lab, student: str, language: str) -> dict[str, bytes]:
    """The files for one student, by path: the starter, then the sheet, then its figures."""
    starter_name, starter_text = starter(lab, student, language)
    stem = Path(starter_name).stem
    figure_prefix = f"figures/{stem}"
    waveform_path = f"{figure_prefix}_waveform.svg"
    parts = lab.parts(student)
    sections = _sections_on(lab.example)

    template = Template((SHEETS / f"{lab.name}.md").read_text("utf-8"))
    sheet = template.substitute(
        _wording_for(lab, student),
        task="\n\n".join(f"**`{part.name}`.** {part.text}" for part in parts),
        figures=_as_markdown(sections, figure_prefix),
        waveform=f"![A waveform]({waveform_path})\n\nEach clock cycle is drawn as a microsecond.",
        file=starter_name,
        check=command_line("tribit", "lab", "check", lab.name, starter_name),
    )

    files = {starter_name: starter_text.encode(), f"{stem}.md": sheet.encode()}
    files.update(files_of(figure_prefix, "", sections, ["svg"]))
    files[waveform_path] = _waveform_svg(lab, parts)
    return files


def _wording_for(lab: Lab, student: str) -> dict[str, str]:
    """The sheet's fields that depend on whether it is for one student or for anyone."""
    title = f"Lab `{lab.name}`: {lab.title}"
    if not student:
        return {"title": title, "student": "", "in_game": "Now"}
    return {
        "title": f"{title} (for `{student}`)",
        "student": " " + command_line("--student", student),
        "in_game": (
            "Your variant differs from the device's block, so first make a copy that follows "
            "the task with no student ID. Then"
        ),
    }


def _sections_on(example: Example) -> list[Section]:
    if example.block == "nor_latch":
        block = NorLatch()
    else:
        block = make_block(example.block, example.game, "lab")
    explanation = Explanation(read(block), example.block.replace(":", "_"))
    sections = []
    for name in example.sections.split():
        sections += explanation.sections(name)
    return sections


def _as_markdown(sections: list[Section], figure_prefix: str) -> str:
    paragraphs = []
    for section in sections:
        paragraphs.append(f"### {section.title}")
        paragraphs += markdown_items(figure_prefix, section)
    return "\n\n".join(paragraphs)


def _waveform_svg(lab: Lab, parts: list[Part]) -> bytes:
    """A run of the lab's last part, or of the whole device if the lab has no parts."""
    waveform = example_run(parts[-1]) if parts else example_move(by_key=lab.name == "fault-hunt")
    return figure_of(waveform).drawing.svg().encode()
