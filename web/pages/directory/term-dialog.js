// Adding a term to the glossary, or changing one.

import { send } from "../../lib/api.js";
import { lineField, showForm, textField } from "../../ui/dialog.js";

export function editTerm(term) {
  const isNew = !term;
  showForm(isNew ? "Add a term" : "Edit the term", "Save", [
    lineField("name", "Term",
      { value: term?.name, required: true, autofocus: isNew, readonly: !isNew }),
    textField("description", "Meaning", { autofocus: !isNew }, term?.description),
    lineField("synonyms", "Synonyms",
      { value: term?.synonyms.join(", "), placeholder: "Separated by commas" }),
    lineField("owner", "Owner", { value: term?.owner }),
  ], (form) => {
    const fields = {
      description: form.get("description").trim(),
      synonyms: form.get("synonyms").split(",").map((word) => word.trim()).filter(Boolean),
      owner: form.get("owner").trim(),
    };
    // A new term may turn out to be there already, and must not blank what that one has.
    const given = Object.entries(fields).filter(([, value]) => !isNew || value.length);
    return send("PATCH", "term", { name: form.get("name"), ...Object.fromEntries(given) });
  });
}
