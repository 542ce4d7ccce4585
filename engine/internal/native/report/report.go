// Package report writes a plan as one HTML file that needs nothing else, not even a server. It holds
// only what the view shows, so no secret is in it, hidden or not.
package report

import (
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"html"
	"io"
	"slices"
	"strings"

	"github.com/planlens/planlens/engine/internal/view"
)

// `npm run generate` writes the bundle, from web/report.
var (
	//go:embed bundle/report.js
	script string
	//go:embed bundle/report.css
	style string
)

// page is filled with the policy's two hashes, the title, the style, the headline, the data and the script.
const page = `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; script-src '%s'; style-src '%s'; img-src data:; base-uri 'none'; form-action 'none'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>%s</title>
<style>%s</style>
</head>
<body>
<noscript><p>%s</p><p>The rest of this report needs JavaScript. If your CI server blocks it, download the file and open it.</p></noscript>
<div id="app"></div>
<script type="application/json" id="plan">%s</script>
<script>%s</script>
</body>
</html>
`

// data is every answer that the page could ask the engine for.
type data struct {
	Title       string                  `json:"title"`
	Overview    *view.Overview          `json:"overview"`
	Details     map[string]*view.Detail `json:"details"`
	Causes      *view.Causes            `json:"causes"`
	Templates   []*view.Template        `json:"templates,omitempty"`
	Graph       *view.Graph             `json:"graph"`
	Diagnostics []view.Diagnostic       `json:"diagnostics,omitempty"`
}

// Write writes the report. The view must have been made without ShowSensitive.
func Write(out io.Writer, title string, v *view.View, diagnostics []view.Diagnostic) error {
	content := data{
		Title: view.Clean(title), Overview: v.Overview(), Details: details(v), Causes: v.Causes(), Graph: v.Graph(), Diagnostics: diagnostics,
	}
	for _, row := range v.Templates() {
		if template, ok := v.Template(row.ID); ok {
			content.Templates = append(content.Templates, template)
		}
	}
	// Marshal escapes each <, so no value can end its script element.
	encoded, err := json.Marshal(content)
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(out, page, hashOf(script), hashOf(style), html.EscapeString(content.Title), style, html.EscapeString(content.Overview.Headline), encoded, script)
	return err
}

func details(v *view.View) map[string]*view.Detail {
	overview, found := v.Overview(), map[string]*view.Detail{}
	add := func(id string) { found[id], _ = v.Detail(id) }
	for _, row := range slices.Concat(overview.Rows, overview.Drift) {
		add(row.ID)
	}
	for _, output := range overview.Outputs {
		add(output.ID)
	}
	for _, source := range overview.Data {
		add(source.ID)
	}
	return found
}

// hashOf hashes what a browser does, which reads CRLF as LF. Git may check the bundle out with either.
func hashOf(content string) string {
	sum := sha256.Sum256([]byte(strings.ReplaceAll(content, "\r\n", "\n")))
	return "sha256-" + base64.StdEncoding.EncodeToString(sum[:])
}
