# Build from the top of the repository: docker build -f docker/Dockerfile -t splitpin .
ARG BASE=debian:bookworm-slim

FROM ${BASE} AS build
WORKDIR /src
COPY scripts/packages.sh scripts/
RUN ["bash", "-c", ". scripts/packages.sh && need \"${build_packages[@]}\" \"${package_packages[@]}\""]
COPY . .
RUN scripts/package

# The package names the libraries that it needs, so the image holds those and nothing of the build.
FROM ${BASE}
COPY --from=build /src/build/splitpin_*.deb /tmp/
RUN apt-get update \
    && apt-get install -y --no-install-recommends /tmp/splitpin_*.deb ca-certificates \
    && rm -rf /tmp/splitpin_*.deb /var/lib/apt/lists/* \
    && useradd --uid 7745 --home-dir /data --no-create-home --shell /usr/sbin/nologin splitpin \
    && install -d -o splitpin -g splitpin /data

ENV SPLITPIN_DB=/data/splitpin.db \
    SPLITPIN_BIND=0.0.0.0 \
    SPLITPIN_TOKEN_FILE=/data/tokens \
    SPLITPIN_CREATE_TOKEN=true \
    SPLITPIN_DEMO=true
USER splitpin
VOLUME /data
EXPOSE 7745
HEALTHCHECK --interval=30s --timeout=10s --start-period=5s CMD ["splitpin", "health"]
ENTRYPOINT ["splitpin"]
CMD ["serve"]
