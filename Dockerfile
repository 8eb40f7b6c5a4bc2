FROM node:24-slim AS base
WORKDIR /app
ENV NPM_CONFIG_UPDATE_NOTIFIER=false \
    NEXT_TELEMETRY_DISABLED=1

FROM base AS dependencies
COPY package.json package-lock.json ./
# The optional packages are compilers and tools, which nothing loads once the build is done.
RUN npm ci --omit=dev --omit=optional --ignore-scripts --no-audit --no-fund

FROM base AS build
COPY package.json package-lock.json ./
RUN npm ci --include=dev --ignore-scripts --no-audit --no-fund
COPY . .
RUN npm pack && tar --extract --file chasqui-*.tgz --no-same-owner

FROM base
# The package, with the lockfile's dependencies. Root owns the files, so the process cannot change them.
COPY --from=dependencies /app/node_modules node_modules
COPY --from=build /app/package .
RUN ln -s /app/launcher/chasqui.mjs /usr/local/bin/chasqui

ENV NODE_ENV=production \
    HOST=0.0.0.0
# The base image's `node`, by number so that Kubernetes can tell that it is not root.
USER 1000:1000
EXPOSE 3000
ENTRYPOINT ["chasqui"]
CMD ["web"]
