// Fills embed.html with one embed. Its attributes are in the query, and a shared link's files in the fragment.
const embed = document.createElement("plan-lens");
const query = new URLSearchParams(location.search);
if (location.hash) query.set("src", location.hash);
for (const name of ["src", "state", "before", "vars", "modules", "view", "editable", "theme"]) {
  const value = query.get(name);
  if (value !== null) embed.setAttribute(name, value);
}
embed.style.setProperty("--plan-lens-height", "100dvh");
embed.style.setProperty("--plan-lens-radius", "0");
document.body.style.margin = "0";
document.body.append(embed);

export {};
