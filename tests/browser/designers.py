"""What a visitor does and sees in the Design view."""

from playwright.sync_api import expect

TRIANGLE = "Fire burns Grass\nGrass drinks Water\nWater douses Fire\n"
FIGHTERS = ",Ryu,Ken,Guile\nRyu,5-5,6-4,3-7\nKen,4-6,5-5,8-2\nGuile,7-3,2-8,5-5\n"
TYPES = ",Fire,Grass,Water\nFire,0.5,2,0.5\nGrass,0.5,0.5,2\nWater,2,1,0.5\n"
PENALTY = "Kicker \\ Keeper,Left,Right\nLeft,58.3%,94.97%\nRight,92.91%,69.92%\n"


def arrive(visit, address="#design", **options):
    designer = visit(address, **options)
    designer.has_verdict("Balanced")
    return designer


def cell(designer, name):
    return designer.find("gridcell", name)


def has_moves(designer, *names):
    expect(designer.page.get_by_role("grid").get_by_role("rowheader")).to_have_text(list(names))


def has_shares(designer, *shares):
    expect(designer.page.locator(".results .share")).to_have_text(list(shares))


def has_cells(designer, *texts):
    expect(designer.page.get_by_role("gridcell")).to_have_text(list(texts))


def add_moves(designer, *names, field="New move"):
    for name in names:
        designer.find("textbox", field).fill(name)
        designer.page.keyboard.press("Enter")
        expect(designer.find("textbox", field)).to_have_value("")


def type_on(designer, name, keys):
    """Only one cell is a tab stop, so the arrow keys lead from there."""
    place = "each => [each.parentNode, each].map((part) => [...part.parentNode.children].indexOf(part))"
    stop = designer.page.locator(".grid [tabindex]")
    (row, column), (to_row, to_column) = stop.evaluate(place), cell(designer, name).evaluate(place)
    stop.focus()
    for way, steps in {
        "Down": to_row - row,
        "Up": row - to_row,
        "Right": to_column - column,
        "Left": column - to_column,
    }.items():
        for _ in range(steps):
            designer.page.keyboard.press(f"Arrow{way}")
    designer.page.keyboard.type(keys)


def type_in(designer, name, figure):
    """A number opens the cell's dialog."""
    type_on(designer, name, figure)
    designer.answer("Save")


def design_link(designer):
    designer.press("Copy link")
    link = designer.link("Link to open it in Design")
    designer.answer("Close")
    return link


def open_file(designer, content, name="rules.txt"):
    buffer = content.encode() if isinstance(content, str) else content
    designer.page.locator("[type=file]").set_input_files({"name": name, "mimeType": "text/plain", "buffer": buffer})


def has_read(designer, name="rules.txt"):
    designer.sees(f"How {name} was read")


def answer(designer, label):
    """`label` is an answer, or a reading's example."""
    designer.page.get_by_role("radio", name=label).check()
    designer.press("Continue")


def exported(designer, label):
    # A report that arrives moves the button.
    expect(designer.page.locator(".results:not([aria-busy])")).to_be_visible()
    designer.find("combobox", "Export format").select_option(label=label)
    with designer.page.expect_download() as download:
        designer.press("Export")
    return download.value.suggested_filename, download.value.path().read_text()


def sentences(designer):
    """The rules, with their verbs."""
    return set(exported(designer, "Sentences")[1].splitlines())


def has_designs(designer, *titles):
    """Leaves the list of designs open."""
    designer.press("Your designs")
    expect(designer.page.locator(".designs b")).to_have_text(list(titles))


def reopen(designer, title):
    designer.page.locator(".designs .kept", has_text=title).click()
