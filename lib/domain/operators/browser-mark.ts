import type { Services } from "@/lib/platform/services";
import { hashToken } from "@/lib/platform/tokens";
import { passwordHashOf } from "./password";

/** What a browser known to the account holds. It follows the salted password, so a new one voids every earlier mark. */
export async function browserMarkOf({ db }: Services, email: string): Promise<string> {
  return `known browser of ${email} ${hashToken((await passwordHashOf(db.prisma, email)) ?? "")}`;
}
