// Fills embed.html with one embed. Its attributes are in the query, and a shared link's files in the fragment.
const embed = document.createElement("plan-lens");
const query = new URLSearchParams(location.search);
for (const name of ["state", "before", "vars", "modules", "mirror", "view", "editable", "theme"]) {
  const value = query.get(name);
  if (value !== null) embed.setAttribute(name, value);
}
// A new fragment does not load the page again.
const followAddress = () => embed.setAttribute("src", location.hash || (query.get("src") ?? ""));
addEventListener("hashchange", followAddress);
followAddress();
embed.style.setProperty("--plan-lens-height", "100dvh");
embed.style.setProperty("--plan-lens-radius", "0");
document.body.style.margin = "0";
document.body.append(embed);

export {};
