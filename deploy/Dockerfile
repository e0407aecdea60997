# Build from the root of your game's module:
#   docker build -f deploy/Dockerfile --build-arg GAME=./examples/arena -t game .
# A page that imports npm packages needs its node_modules in place first. One built with Vite needs Node.js too.
FROM golang:1.26 AS build
ARG GAME=.
WORKDIR /src
COPY . .
RUN go tool tickwire build --output /game "$GAME" && mkdir /data

FROM scratch
# For ACME, and for NATS over TLS.
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
COPY --from=build /game /game
# A fresh volume takes its owner from the folder that it is mounted on:
#   docker run -v rooms:/data game serve --state /data/rooms
COPY --from=build --chown=65532:65532 /data /data
WORKDIR /data
USER 65532:65532
# A platform that sets PORT replaces this one.
ENV PORT=8080 TICKWIRE_LOG_FORMAT=json
EXPOSE 8080/tcp 8080/udp
ENTRYPOINT ["/game"]
CMD ["serve"]
