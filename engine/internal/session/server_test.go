package session

import (
	"strings"
	"testing"
	"time"
)

func benchWith(files map[string]string) *Server {
	bench := New(func() time.Time { return time.Unix(0, 0) })
	for name, text := range files {
		bench.Store(name, []byte(text))
	}
	return bench
}

func expectReply(t *testing.T, bench *Server, method, params, want string) {
	t.Helper()
	if got := string(bench.Call(method, []byte(params))); !strings.Contains(got, want) {
		t.Errorf("%s %s gave %s\nwant it to hold %s", method, params, got, want)
	}
}

func TestEveryCallIsAnsweredBeforeAnyPlan(t *testing.T) {
	for method := range calls {
		expectReply(t, benchWith(nil), method, `{}`, `{"result":`)
	}
}

func TestAFaultyCallIsAFailure(t *testing.T) {
	expectReply(t, benchWith(nil), "nothing", `{}`, `{"failure":`)
	expectReply(t, benchWith(nil), "plan", `{"root": 1}`, `{"failure":`)
}

func TestTheLastGoodPlanStaysUntilItIsForgotten(t *testing.T) {
	bench := benchWith(map[string]string{"main.tf": `resource "terraform_data" "a" { input = "first" }`})
	expectReply(t, bench, "plan", `{}`, `"create":1`)
	bench.Store("main.tf", []byte(`resource {`))
	expectReply(t, bench, "plan", `{}`, `"severity":"error"`)
	expectReply(t, bench, "detail", `{"id": "terraform_data.a"}`, `first`)
	expectReply(t, bench, "forget", `{}`, `{}`)
	expectReply(t, bench, "detail", `{"id": "terraform_data.a"}`, `{"result":null}`)
}

func TestABaseAmongTheFilesFindsTheFoldersOfModules(t *testing.T) {
	call := `module "m" { source = "acme/thing/null" }`
	bench := benchWith(map[string]string{
		"v2/main.tf": `resource "terraform_data" "a" { input = path.module }`, "v2/usage/main.tf": call, "v2/usage/old/main.tf": call,
		"v1/main.tf": `resource "terraform_data" "b" {}`, "v1/usage/main.tf": call,
	})
	for base, want := range map[string]string{"v2/usage/old": `"unchanged":1`, "v1/usage": `1 to add, 0 to change, 1 to destroy`} {
		expectReply(t, bench, "whole", `{"root": "v2/usage", "modules": {"acme/thing/null": ".."}, "base": "`+base+`"}`, want)
	}
}

func TestInspectGivesEveryPartOnRequest(t *testing.T) {
	bench := benchWith(map[string]string{"s": `{"version": 4, "serial": 1, "outputs": {"o": {"value": 1, "type": "number"}}}`})
	expectReply(t, bench, "inspect", `{"file": "s", "isWhole": true}`, `"details":{"output.o"`)
}

func TestHiddenFilesCannotBeRead(t *testing.T) {
	bench := benchWith(map[string]string{"/state": "", "main.tf": `output "o" { value = fileexists("/state") }`})
	expectReply(t, bench, "plan", `{}`, `"after":[{"text":"false"}]`)
}

func TestInspectReadsAFileAgainWhenItIsReplaced(t *testing.T) {
	state := func(output string) []byte {
		return []byte(`{"version": 4, "serial": 1, "outputs": {"` + output + `": {"value": 1, "type": "number"}}}`)
	}
	bench := benchWith(nil)
	for _, output := range []string{"first", "second"} {
		bench.Store("s", state(output))
		expectReply(t, bench, "inspect", `{"file": "s"}`, output)
	}
}

func TestAPlanThatIsPastALimitGoesOnWithHigherOnes(t *testing.T) {
	bench := benchWith(map[string]string{"main.tf": `output "o" { value = length(` + strings.Repeat("[", 110) + strings.Repeat("]", 110) + `) }`})
	expectReply(t, bench, "plan", `{}`, `"isPastLimit":true`)
	expectReply(t, bench, "plan", `{"limits": 2}`, `"after":[{"text":"1"}]`)
	expectReply(t, bench, "plan", `{}`, `"isPastLimit":true`)
}
