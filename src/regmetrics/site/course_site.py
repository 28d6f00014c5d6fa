"""One class's site: a page and slides for each lesson, and the notebooks to download."""

import re

from bs4 import BeautifulSoup

from regmetrics.classroom.folder import ClassFolder
from regmetrics.course.handout.contents import handout_files
from regmetrics.course.handout.standalone import standalone_notebooks
from regmetrics.course.handout.start_page import START_PAGE
from regmetrics.course.notebooks import to_bytes
from regmetrics.course.prompts import Prompt, prompts_in
from regmetrics.course.secrecy.gate import Gate
from regmetrics.course.template import COURSE_ROOT, TEACHING_PLANS
from regmetrics.course.translation.in_language import translator
from regmetrics.errors import UserError
from regmetrics.files import under
from regmetrics.kit.language import _, speaking
from regmetrics.kit.names import without_accents
from regmetrics.reports.pages import encoded, render
from regmetrics.site.blocks import BlockWriter
from regmetrics.site.generator import contents, generated, page_source
from regmetrics.site.running import LessonRun, run_lessons
from regmetrics.site.slides import reveal_files, slides_of
from regmetrics.zip_writer import as_zip


def course_site(folder: ClassFolder, links: dict[str, str]) -> dict[str, bytes]:
    """All of it comes from the handout, which has passed the gate and holds no exam."""
    handout = handout_files(folder)
    if not (lessons := run_lessons(handout, folder.state / "lesson-runs")):
        raise UserError(f"{folder.lessons} has no lessons to make a site of.")
    # A lesson's code may print what its file does not hold.
    ran = {lesson.chapter.place.name: to_bytes(lesson.notebook) for lesson in lessons}
    Gate(folder).let_through(ran, folder.lessons)
    translate = translator(folder.settings.language)
    plans = sorted(COURSE_ROOT.glob(TEACHING_PLANS))
    prompts = [prompt for plan in plans for prompt in prompts_in(plan, translate)]
    with speaking(folder.settings.language):
        alone = standalone_notebooks(handout, folder.settings.language)
        notebooks = {place: f"notebooks/{name}" for place, (name, _content) in alone.items()}
        files = {notebooks[place]: content for place, (_name, content) in alone.items()}
        beside = {name: f"files/{name}" for name in handout if _is_beside_a_lesson(name)}
        files |= {place: handout[name] for name, place in beside.items()}
        pages = _page_names(lessons)
        places = beside | notebooks | {place: f"{page}.html" for place, page in pages.items()}

        title = BeautifulSoup(handout[START_PAGE], "html.parser").select("title")[0].text
        title, writer = title.partition(":")[0], BlockWriter(places)
        listed = [(each.chapter.title, pages[str(each.chapter.place)]) for each in lessons]
        front = render("site/templates/front.html", lessons=listed, notebooks=notebooks.values())
        sources = {"index.md": page_source(title, [front]) + contents(pages.values())}
        for lesson in lessons:
            place = str(lesson.chapter.place)
            tools = render(
                "site/templates/tools.html", page=pages[place], notebook=notebooks[place]
            )
            blocks = [block for block in writer.blocks(lesson) if block.slide_type != "notes"]
            sources[f"{pages[place]}.md"] = page_source(lesson.chapter.title, [tools, *blocks])
            files[f"slides/{pages[place]}.html"] = _slides(lesson, pages[place], places, prompts)
        files["slides/index.html"] = encoded(render("site/templates/decks.html", lessons=listed))
        files |= generated(title, sources, {_("Slides"): "slides/index.html"} | links)
    for link in dict.fromkeys(writer.dead_links):
        print(f"{link}, which students are not given.")
    files |= writer.pictures | under("slides", reveal_files())
    return files | {"handout.zip": as_zip(handout)}


def _page_names(lessons: list[LessonRun]) -> dict[str, str]:
    """By each lesson's place in the handout: a name that is safe in an address, and its own."""
    names: dict[str, str] = {}
    for lesson in lessons:
        plain = without_accents(lesson.name).lower()
        name = re.sub(r"[^a-z0-9]+", "-", plain).strip("-") or "lesson"
        while name in ("index", "search", "genindex", "self", *names.values()):
            name += "-2"
        names[str(lesson.chapter.place)] = name
    return names


def _is_beside_a_lesson(name: str) -> bool:
    """A picture or a table of the teacher's, which a lesson may show or link to."""
    is_ours = name.startswith("lessons/regmetrics/") or name.endswith(".ipynb")
    return name.startswith("lessons/") and not is_ours


def _slides(lesson: LessonRun, page: str, places: dict[str, str], prompts: list[Prompt]) -> bytes:
    blocks = BlockWriter(places, root="../").blocks(lesson)
    deck = render(
        "site/templates/slides.html",
        title=lesson.chapter.title,
        page=page,
        slides=list(slides_of(lesson.chapter.title, blocks)),
        prompts=[prompt for prompt in prompts if prompt.lesson == lesson.name],
    )
    return encoded(deck)
