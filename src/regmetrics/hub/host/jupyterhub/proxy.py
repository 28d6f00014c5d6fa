"""JupyterHub's own proxy, given as long to start as the rest."""

from jupyterhub.objects import Server
from jupyterhub.proxy import ConfigurableHTTPProxy
from tornado.ioloop import PeriodicCallback

from regmetrics.hub.host.options import START_SECONDS


class PatientProxy(ConfigurableHTTPProxy):
    async def start(self) -> None:
        """JupyterHub waits 10 s, with no setting for it. Then this does what it had left to do."""
        try:
            await super().start()
        except TimeoutError:
            for url in (self.public_url, self.api_url):
                await Server.from_url(url).wait_up(START_SECONDS)
            watch = PeriodicCallback(self.check_running, 1000 * self.check_running_interval)
            self._check_running_callback = watch
            watch.start()
