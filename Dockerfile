# docs/install.md says how to run this, and how far it is tested.

FROM debian:12-slim AS build
RUN apt-get update && apt-get install -y --no-install-recommends make
WORKDIR /src
COPY . .
RUN make package

FROM debian:12-slim
COPY --from=build /src/build/package/kasatka_*.deb /tmp/
# With a fixed id, a volume still belongs to the user in the next image.
RUN useradd --uid 16020 --user-group --home-dir /var/lib/kasatka --shell /usr/sbin/nologin kasatka \
  && apt-get update \
  && DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends /tmp/kasatka_*.deb \
  && rm -rf /tmp/kasatka_*.deb /var/lib/apt/lists/*
USER 16020:16020
VOLUME /var/lib/kasatka
EXPOSE 2181 16020 16010 8080 9090 9091
# Clients are sent to localhost, since the host cannot resolve the container's own name. A later --advertise wins.
ENTRYPOINT ["kasatka", "serve", "--data", "/var/lib/kasatka/data", "--bind", "0.0.0.0", "--insecure", "--advertise", "localhost"]
