# The images that a school already has, at the versions that Zero to JupyterHub pins.
# Neither holds anything of this project but its list of the packages that students need.
ARG BASE

FROM $BASE AS python
RUN apt-get update -qq && apt-get install -qq --no-install-recommends python3-venv tini \
    && python3 -m venv /opt/python && /opt/python/bin/pip install --quiet uv \
    && useradd --uid 1000 --create-home jovyan
ENV PATH=/opt/python/bin:/usr/local/bin:/usr/bin:/bin:/usr/sbin LANG=C.UTF-8 VIRTUAL_ENV=/opt/python
ENV UV_NO_CACHE=1 UV_COMPILE_BYTECODE=1

FROM python AS student
COPY src/regmetrics/course/handout/start/requirements.txt /tmp/
RUN uv pip install --quiet jupyterhub==5.5.0 --requirement /tmp/requirements.txt
USER 1000
WORKDIR /home/jovyan

FROM python AS hub
RUN apt-get install -qq --no-install-recommends nodejs npm \
    && npm install --loglevel=error --global configurable-http-proxy@5
RUN uv pip install --quiet jupyterhub==5.5.0 jupyterhub-kubespawner==7.1.0 jupyterhub-idle-culler==1.4.0
USER 1000
WORKDIR /home/jovyan
ENTRYPOINT ["tini", "--"]
