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
# The tests lower this, since optimising takes most of the build's time.
ARG CARGO_PROFILE_RELEASE_OPT_LEVEL=3
# The API client is slow to optimise, and it only sends a dozen requests.
RUN mkdir .cargo \
    && printf 'profile.release.package.%s.opt-level = 0\n' octocrab reqwest rustls >.cargo/config.toml \
    && cargo build --release --locked --package parity-cli
COPY crates crates
# Cargo goes by modification times, and the real sources may be older than the empty ones.
RUN find crates -name '*.rs' -exec touch {} + \
    && cargo build --release --locked --package parity-cli

FROM ${RUNTIME_IMAGE}
RUN apt-get update \
    && DEBIAN_FRONTEND=noninteractive apt-get install --yes --no-install-recommends \
        bash ca-certificates docker-cli git git-lfs python3 python3-venv \
    && rm -rf /var/lib/apt/lists/*
# The workspace belongs to the runner's user. This also reaches libraries that read git's settings themselves.
RUN git config --system --add safe.directory '*'
COPY --from=build /source/target/release/parity /usr/local/bin/parity
# No shell in between: dash drops variables such as INPUT_GITHUB-TOKEN, and signals must arrive.
ENTRYPOINT ["/usr/local/bin/parity", "action"]
