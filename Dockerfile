# The explorer, for docker-compose.yml.
FROM python:3.12-slim
COPY pyproject.toml README.md LICENSE /source/
COPY interloom /source/interloom
RUN pip install --no-cache-dir /source && useradd --create-home interloom
USER interloom
WORKDIR /home/interloom
ENTRYPOINT ["interloom"]
