package preview_test

import (
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/planlens/planlens/engine/internal/base/files"
	"github.com/planlens/planlens/engine/internal/base/limits"
	"github.com/planlens/planlens/engine/internal/session/preview"
)

var repetition = regexp.MustCompile(`(?s)<<(\d+)\|(.*?)>>`)

func expand(source []byte) []byte {
	return repetition.ReplaceAllFunc(source, func(written []byte) (expanded []byte) {
		parts := repetition.FindStringSubmatch(string(written))
		count, _ := strconv.Atoi(parts[1])
		for i := range count {
			expanded = append(expanded, strings.ReplaceAll(strings.ReplaceAll(parts[2], "$i", strconv.Itoa(i)), "$j", strconv.Itoa(i+1))...)
		}
		return expanded
	})
}

// wantLimit fails unless the one error names the limit, and the same previewer then works again.
func wantLimit(t *testing.T, bounds limits.Bounds, given sources, limit string) *preview.Result {
	t.Helper()
	var previewer preview.Previewer
	result := previewer.Run(t.Context(), within(bounds, requestOf(t, given, nil)))
	if got := describe(result); len(result.Diagnostics) != 1 || !strings.Contains(got, "the limit on "+limit) {
		t.Fatalf("got %.600s, want one error with the limit on %s", got, limit)
	}
	next := sources{"main.tf": []byte(`data "template_file" "a" { template = "$${upper(\"a\")}" }`)}
	if after := previewer.Run(t.Context(), requestOf(t, next, nil)); after.Plan == nil {
		t.Errorf("the next preview gave %v", after.Diagnostics)
	}
	return result
}

var stated limits.Bounds

// within gives a request other bounds.
func within(bounds limits.Bounds, request preview.Request) preview.Request {
	place := request.Folder.Place()
	place.Bounds = bounds
	request.Folder = files.New(request.Folder.Files(), place)
	return request
}

func TestSmallInputsThatExplodeMeetALimit(t *testing.T) {
	for _, test := range scenariosIn(t, "testdata/limits/cases.txtar") {
		t.Run(test.name, func(t *testing.T) {
			for name, content := range test.files {
				test.files[name] = expand(content)
			}
			limit := strings.TrimSpace(string(test.files["limit"]))
			// A lower limit saves the seconds that it takes to reach one on work. No case reaches a thirtieth but by its fault.
			bounds := stated
			if limit == limits.Steps.Name || strings.HasPrefix(test.name, "loops-") {
				bounds = stated.Restating(limits.Steps, stated.Most(limits.Steps)/30)
			} else if limit != "" && strings.HasPrefix(limits.PlanElements.Name, limit) {
				bounds = stated.Restating(limits.PlanElements, stated.Most(limits.PlanElements)/10)
			}
			if limit == "" {
				if result := previewFully(t, &preview.Previewer{}, within(bounds, requestOf(t, test.files, nil))); result.Plan == nil {
					t.Errorf("got %.600s, want a plan", describe(result))
				}
			} else if result := wantLimit(t, bounds, test.files, limit); result.Diagnostics[0].Subject == nil {
				t.Errorf("%v has no place", result.Diagnostics)
			}
		})
	}
}

func TestManyFaultyDeclarationsMeetALimit(t *testing.T) {
	for _, fault := range []string{"local.absent", `tonumber("a")`} {
		given := sources{"main.tf": expand([]byte("locals {\n<<1000|a$i = " + fault + "\n>>}"))}
		result := new(preview.Previewer).Run(t.Context(), requestOf(t, given, nil))
		if got := describe(result); len(result.Diagnostics) > stated.Most(limits.Errors)+2 || !strings.Contains(got, "the limit on "+limits.Errors.Name) {
			t.Errorf("%s gave %d diagnostics: %.300s", fault, len(result.Diagnostics), got)
		}
	}
}

func TestAFaultInManyInstancesIsCutShortAndCounted(t *testing.T) {
	given := sources{"main.tf": []byte(`
		resource "terraform_data" "a" {
			count = 1000
			input = tonumber("a${count.index}")
		}
		output "other" { value = 1 + "a" }`)}
	diags := new(preview.Previewer).Run(t.Context(), requestOf(t, given, nil)).Diagnostics
	if last := diags[len(diags)-1]; len(diags) != stated.Most(limits.Errors)+1 || !strings.Contains(last.Detail, "200 of 1001") {
		t.Errorf("got %d diagnostics, and last %v", len(diags), last)
	}
	if other := diags[len(diags)-2]; other.Subject.Start.Line != 6 {
		t.Errorf("the other fault gave way to %v", other)
	}
}

func TestLargeFilesMeetALimit(t *testing.T) {
	large := make([]byte, stated.Most(limits.FileBytes)+1)
	wantLimit(t, stated, sources{"main.tf": nil, "terraform.tfstate": large[:stated.Most(limits.StateBytes)+1]}, "a state")
	wantLimit(t, stated, sources{"main.tf": []byte(`locals { a = filemd5("large") }`), "large": large}, "any one file")
}
