"""What a visitor does and sees in the Design view."""

from playwright.sync_api import expect

TRIANGLE = "Fire burns Grass\nGrass drinks Water\nWater douses Fire\n"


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


def add_moves(designer, *names):
    for name in names:
        designer.find("textbox", "New move").fill(name)
        designer.press("Add")


def open_file(designer, content, name="rules.txt"):
    buffer = content.encode() if isinstance(content, str) else content
    designer.page.locator("[type=file]").set_input_files({"name": name, "mimeType": "text/plain", "buffer": buffer})


def has_read(designer, name="rules.txt"):
    designer.sees(f"How {name} was read")


def answer(designer, label):
    designer.find("radio", label).check()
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
