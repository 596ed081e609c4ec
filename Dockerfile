# The action's image. `mode: install` copies the binary to the runner, so it is built against an old
# glibc. The image runs programs that were built on the runner, so its glibc is at least the runner's,
# which on Ubuntu 26.04 is 2.43.
ARG BUILD_IMAGE=rust:1.95-bookworm
ARG RUNTIME_IMAGE=debian:forky-slim

# The manifests with empty sources. They change rarely, so the dependencies' build stays cached.
FROM ${BUILD_IMAGE} AS manifests
COPY Cargo.toml Cargo.lock /source/
COPY crates /source/crates
RUN find /source/crates -type f ! -name Cargo.toml ! -name lib.rs ! -name main.rs -delete \
    && find /source/crates -type d -empty -delete \
    && for root in /source/crates/*/src/*.rs; do echo 'fn main() {}' >"$root"; done

FROM ${BUILD_IMAGE} AS build
WORKDIR /source
COPY --from=manifests /source ./
# The tests use `dev`, since optimising takes most of the build's time.
ARG PROFILE=release
ENV CARGO_INCREMENTAL=0 CARGO_PROFILE_DEV_DEBUG=false
RUN cargo build --profile "$PROFILE" --locked --package parity-cli
COPY crates crates
# Cargo goes by modification times, and the real sources may be older than the empty ones.
RUN find crates -name '*.rs' -exec touch {} + \
    && cargo build --profile "$PROFILE" --locked --package parity-cli \
    && cp target/*/parity /parity

FROM ${RUNTIME_IMAGE}
RUN apt-get update \
    && DEBIAN_FRONTEND=noninteractive apt-get install --yes --no-install-recommends \
        bash ca-certificates docker-cli git git-lfs python3 python3-venv \
    && rm -rf /var/lib/apt/lists/*
# The workspace belongs to the runner's user. This also reaches libraries that read git's settings themselves.
RUN git config --system --add safe.directory '*'
COPY --from=build /parity /usr/local/bin/parity
# No shell in between: dash drops variables such as INPUT_GITHUB-TOKEN, and signals must arrive.
ENTRYPOINT ["/usr/local/bin/parity", "action"]
