/** A large young generation lets most per-request garbage die before it is ever copied. */
export const ROLE_NODE_FLAGS = ["--max-semi-space-size=32"];
