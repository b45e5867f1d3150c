ARG BASE=python:3.11-slim-bookworm

# hadolint ignore=DL3006
FROM ${BASE} AS build
WORKDIR /source
# pybullet has no wheel for Arm, nor for Python past 3.11, so there it is compiled. The compiler stays in this stage.
# hadolint ignore=DL3008
RUN apt-get update \
    && DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends g++ \
    && rm -rf /var/lib/apt/lists/*
COPY . .
# Of pybullet's sample data, only the mannequin and its clips are needed. The last stage compiles the kernels.
RUN python3 -m venv /opt/poseblend \
    && POSEBLEND_COMPILE=0 /opt/poseblend/bin/pip install --no-cache-dir -c constraints.txt . \
    && find /opt/poseblend/lib/*/site-packages/pybullet_data -type f \
        ! -name __init__.py ! -name humanoid.urdf ! -name 'humanoid3d_*.txt' -delete

# three.js for the viewer, so that its page needs no CDN. Node stays behind in this stage.
# hadolint ignore=DL3006
FROM ${BASE} AS three
WORKDIR /source
# hadolint ignore=DL3008
RUN apt-get update \
    && DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends ca-certificates npm \
    && rm -rf /var/lib/apt/lists/*
COPY package.json package-lock.json ./
RUN npm ci --omit=dev --ignore-scripts --no-audit --no-fund \
    && rm -rf node_modules/three/src

# hadolint ignore=DL3006
FROM ${BASE}
COPY --from=build /opt/poseblend /opt/poseblend
COPY --from=three /source/node_modules/three /opt/three
# Compiled kernels are keyed by the processor, so these are built for any.
ENV PATH=/opt/poseblend/bin:$PATH \
    NUMBA_CPU_NAME=generic \
    POSEBLEND_CACHE=/var/cache/poseblend \
    POSEBLEND_DATA=/data \
    POSEBLEND_HOST=0.0.0.0 \
    POSEBLEND_THREE=/opt/three
RUN useradd --uid 10001 --no-create-home poseblend \
    && install -d -o poseblend /data /var/cache/poseblend
USER 10001
WORKDIR /data
RUN poseblend warm
VOLUME /data
EXPOSE 8000
HEALTHCHECK --interval=15s --timeout=5s --start-period=30s \
    CMD ["python", "-c", "import http.client, os; c = http.client.HTTPConnection('127.0.0.1', int(os.environ.get('POSEBLEND_PORT', 8000))); c.request('GET', '/healthz'); raise SystemExit(c.getresponse().status != 200)"]
ENTRYPOINT ["poseblend"]
CMD ["serve"]
