"""Two classes of format 1 in one Tornado application, behind the host's own login."""

import asyncio

from support.handing_in import stored_class
from tornado import httpclient, httpserver, netutil, web

from regmetrics.kit.language import use_language
from regmetrics.migration.upgrade import open_class
from regmetrics.web.page import Page
from regmetrics.web.routes import routes
from regmetrics.web.site import Link, Site


class HeaderLogin:
    def get_current_user(self):
        return self.request.headers.get("User")

    def get_login_url(self):
        return "/login"


class People(Page):
    def get(self):
        self.show("web/templates/problem.html", problem=f"Hello, {self.current_user}")


def test_each_class_has_its_own_prefix_language_and_pages(tmp_path):
    handlers = []
    for language in ("en", "ca"):
        folder = open_class(stored_class(1, tmp_path / language, language))
        site = Site(folder, f"/s/{language}", links=[Link("People", "people")])
        handlers += routes(site, HeaderLogin, [("people", People)])

    async def visit():
        [socket] = netutil.bind_sockets(0, "127.0.0.1")
        server = httpserver.HTTPServer(web.Application(handlers, cookie_secret="sample"))
        server.add_socket(socket)
        home, fetch = (
            f"http://127.0.0.1:{socket.getsockname()[1]}",
            httpclient.AsyncHTTPClient().fetch,
        )
        paths = ["en/", "ca/", "en/report", "ca/report", "en/mark", "ca/people"]
        pages = await asyncio.gather(
            *(fetch(f"{home}/s/{p}", headers={"User": "eva"}) for p in paths)
        )
        stranger = await fetch(f"{home}/s/en/", follow_redirects=False, raise_error=False)
        server.stop()
        return [page.body.decode() for page in pages], stranger

    (front, front_ca, report, report_ca, marking, people), stranger = asyncio.run(visit())
    use_language("en")
    assert "75.7" in front and 'href="/s/en/people"' in front and "75,7" in front_ca
    assert "Class report" in report and "Informe de la classe" in report_ca
    assert "Elena Sample" in marking and "Rejected models" in marking
    assert "Hello, eva" in people and 'href="/s/ca/report"' in people
    assert stranger.headers["Location"].startswith("/login?next=")
