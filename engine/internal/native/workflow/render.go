package workflow

import (
	"context"
	"os"

	"github.com/hashicorp/hcl/v2"
)

// Render prints the bytes of the text at an address, or lists all the rendered templates of a preview.
func (r *Run) Render(ctx context.Context, address string) hcl.Diagnostics {
	if !r.planOffline(ctx) {
		return nil
	}
	if address == "" {
		return printed(r.printer(os.Stdout).Templates(r.planView()))
	}
	text, err := r.planView().Render(address, r.Partial)
	if err != nil {
		return failure("The text cannot be printed", err)
	}
	return r.Print(string(text))
}
