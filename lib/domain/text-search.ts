/** A Prisma filter for a literal piece of text, in any case. Prisma itself leaves LIKE's wildcards unescaped. */
export function containing(piece: string): { contains: string; mode: "insensitive" } {
  return { contains: piece.trim().replaceAll(/[\\%_]/g, "\\$&"), mode: "insensitive" };
}
