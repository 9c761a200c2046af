# From the project's root: docker build -f deploy/Dockerfile -t rpsls .
FROM python:3.13-slim AS build
WORKDIR /opt/source
COPY pyproject.toml README.md deploy/constraints.txt ./
COPY service service
RUN python -m venv --without-pip /opt/rpsls \
 && python -m pip --python /opt/rpsls install --no-cache-dir --only-binary :all: --constraint constraints.txt .

FROM python:3.13-slim
COPY --from=build /opt/rpsls /opt/rpsls
ENV PATH=/opt/rpsls/bin:$PATH RPSLS_HOST=0.0.0.0 RPSLS_PORT=8000
USER 10001:10001
EXPOSE 8000
HEALTHCHECK --interval=10s --start-period=30s \
  CMD ["python", "-c", "import http.client as h, os; c = h.HTTPConnection('127.0.0.1', os.environ['RPSLS_PORT']); c.request('GET', '/healthz'); assert c.getresponse().status == 200"]
ENTRYPOINT ["rpsls"]
CMD ["serve"]
