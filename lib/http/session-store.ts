import { prismaAdapter } from "better-auth/adapters/prisma";
import { clock } from "@/lib/platform/clock";
import type { Database } from "@/lib/platform/database/connect";

/**
 * Where better-auth keeps sessions. It dates and expires them by the process's own clock, and cannot be given another. So
 * their times are stored by the database's clock, and translated on the way in and out.
 */
export function sessionStore({ prisma }: Database): ReturnType<typeof prismaAdapter> {
  const translating = prisma.$extends({
    query: {
      operatorSession: {
        create({ args, query }) {
          const expiresAt = new Date(new Date(args.data.expiresAt).getTime() - clock.ownErrorMs());
          return query({
            ...args,
            data: { ...args.data, expiresAt, createdAt: clock.date(), updatedAt: clock.date() },
          });
        },
      },
    },
    result: {
      operatorSession: {
        expiresAt: {
          needs: { expiresAt: true },
          compute: ({ expiresAt }) => new Date(expiresAt.getTime() + clock.ownErrorMs()),
        },
      },
    },
  });
  return prismaAdapter(translating, { provider: "postgresql" });
}
