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
RUN npm run build && rm -rf .next/cache

FROM base
# With no sources beside it, the launcher runs what was built. Root owns the files, so the process cannot change them.
COPY --from=dependencies /app/node_modules node_modules
COPY --from=build /app/package.json /app/next.config.mjs /app/LICENSE ./
COPY --from=build /app/lib/cli/launcher lib/cli/launcher
COPY --from=build /app/lib/platform/project-root.mjs lib/platform/
COPY --from=build /app/prisma/migrations prisma/migrations
COPY --from=build /app/dist dist
COPY --from=build /app/.next .next

ENV NODE_ENV=production \
    HOST=0.0.0.0
# The base image's `node`, by number so that Kubernetes can tell that it is not root.
USER 1000:1000
EXPOSE 3000
ENTRYPOINT ["node", "--max-semi-space-size=64", "lib/cli/launcher/chasqui.mjs"]
CMD ["web"]
