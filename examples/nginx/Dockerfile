# From the root of the checkout:
#   docker build -f examples/nginx/Dockerfile -t karl-webhook:0.2.0 .
FROM debian:12-slim AS build
RUN apt-get update && apt-get install -y --no-install-recommends \
    gcc libc6-dev make swig libyaml-dev libluajit2-5.1-dev
# Not the whole checkout, or make would take a module that was built for the host as up to date.
COPY csrc /karl/csrc
COPY swig /karl/swig
COPY lua /karl/lua
RUN make -C /karl -f lua/Makefile install LUA_INCDIR=/usr/include/luajit-2.1 \
    LIBDIR=/usr/local/lib/lua/5.1 LUADIR=/usr/local/share/lua/5.1

FROM debian:12-slim
RUN apt-get update && apt-get install -y --no-install-recommends \
    nginx libnginx-mod-http-lua libyaml-0-2 && rm -rf /var/lib/apt/lists/* \
    && install -d -o www-data /srv/karl && chown www-data /var/lib/nginx
COPY --from=build /usr/local/lib/lua /usr/local/lib/lua
COPY --from=build /usr/local/share/lua /usr/local/share/lua
COPY examples/nginx/webhook.conf /srv/karl/nginx.conf
USER 33
# nginx finishes the requests that it has.
STOPSIGNAL SIGQUIT
CMD ["nginx", "-p", "/srv/karl", "-c", "nginx.conf", "-e", "stderr", "-g", "daemon off;"]
