/** The actor's name that is stored for a portal link which names nobody. */
export const PORTAL_USER = "Portal user";
