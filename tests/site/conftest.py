import pytest

from book._ext.editions.languages import translated_editions
from tests.site.built import CHROMIUM, SITE, chromium, served, watch


@pytest.fixture(scope="session")
def built():
    """The folder of the built site."""
    if not (SITE / "index.html").exists():
        pytest.fail(f"There is no site in {SITE}: run `make test`.", pytrace=False)
    return SITE


@pytest.fixture(params=translated_editions(), ids=lambda edition: edition.code)
def edition(request, built):
    """Each translated edition that has been built."""
    if not (built / request.param.folder).is_dir():
        pytest.skip("this edition is built by `make test EDITIONS=all`")
    return request.param


@pytest.fixture(scope="session")
def site(built):
    """The address of the site, under a sub-path and ending in a slash."""
    with served(built) as address:
        yield address


# Not for the whole session: Playwright keeps an event loop running, which other tests would meet.
@pytest.fixture(scope="module")
def browser():
    if CHROMIUM is None:
        pytest.skip("these tests need Chromium or Chrome on the PATH")
    with chromium() as instance:
        yield instance


@pytest.fixture
def new_page(browser, site):
    """Open a page in a fresh context, with Playwright's options; addresses may be relative.

    The test fails if it logs an error, misses a file or asks for anything outside the site.
    """
    contexts, problems = [], []

    def open_page(**options):
        context = browser.new_context(base_url=site, **options)
        contexts.append(context)
        watch(context, site, problems)
        return context.new_page()

    yield open_page
    for context in contexts:
        context.close()
    assert not problems


@pytest.fixture
def page(new_page):
    return new_page()
