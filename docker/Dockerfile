# Build from the repository's root: docker build -f docker/Dockerfile .
FROM python:3.11-slim-bookworm AS build
# PyTorch's CPU build by default. PyPI's has CUDA, and is several gigabytes larger.
ARG TORCH_INDEX=https://download.pytorch.org/whl/cpu
ENV PATH=/opt/venv/bin:$PATH PIP_NO_CACHE_DIR=1
WORKDIR /source
COPY requirements.txt .
RUN python -m venv /opt/venv \
    && pip install --no-deps --index-url "$TORCH_INDEX" "$(grep '^torch==' requirements.txt)" \
    && pip install -r requirements.txt
COPY . .
RUN pip install --no-deps .

FROM python:3.11-slim-bookworm
ENV PATH=/opt/venv/bin:$PATH PYTHONUNBUFFERED=1 CURATOR_DATA_DIR=/data
RUN useradd --create-home --uid 1000 curator && install -d -o curator -g curator -m 700 /data
COPY --from=build /opt/venv /opt/venv
USER curator
WORKDIR /data
# Index MeSH now, so that no container has to.
RUN python -c "from cid_model.knowledge.mesh import shipped_mesh; shipped_mesh()"
VOLUME /data
EXPOSE 8000
ENTRYPOINT ["cid-curator"]
CMD ["serve", "--host", "0.0.0.0"]
