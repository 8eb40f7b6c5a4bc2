import "rapidoc";
import { curlCommand } from "@/lib/client/text/curl";
import { layOutJson } from "@/lib/client/text/json-layout";

// RapiDoc parses JSON and writes it out again, both for its curl command and to show a response. That rounds big numbers,
// and makes the command's payload differ from the one that was tried, which an idempotency key then refuses. It has no
// setting for either, so this reaches into its form for trying a request. `e2e/browser/reference.spec.ts` holds it to that.

interface RequestForm extends HTMLElement {
  responseText: string;
  generateCURLSyntax(url: string, headers: Headers, request: { method: string; body?: string }): string;
}

const requestForm = customElements.get("api-request")?.prototype as RequestForm;

requestForm.generateCURLSyntax = (url, headers, { method, body }): string =>
  curlCommand({ method, url, headers: Object.fromEntries(headers), body });

async function showResponse(form: RequestForm, response?: Response): Promise<void> {
  if (!response?.headers.get("content-type")?.includes("json")) return;
  const { pieces } = layOutJson(await response.text(), Infinity);
  form.responseText = pieces.map(({ text }) => text).join("");
}

/** The `ref` of `<rapi-doc>`. */
export function keepJsonExact(viewer: HTMLElement | null): () => void {
  function afterTry(event: Event): void {
    const { detail } = event as CustomEvent<{ response?: Response }>;
    void showResponse(event.composedPath()[0] as RequestForm, detail.response);
  }
  viewer?.addEventListener("after-try", afterTry);
  return () => viewer?.removeEventListener("after-try", afterTry);
}
