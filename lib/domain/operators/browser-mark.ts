import type { Services } from "@/lib/platform/services";
import { hashToken } from "@/lib/platform/tokens";

/** What a browser known to the account holds. It follows the salted password, so a reset voids every earlier mark. */
export async function browserMarkOf({ db }: Services, email: string): Promise<string> {
  const account = await db.prisma.operatorAccount.findFirst({
    where: { operator: { email } },
    select: { password: true },
  });
  return `known browser of ${email} ${hashToken(account?.password ?? "")}`;
}
