package statestore

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

func TestAnEndlessStateInS3MeetsTheLimit(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(response http.ResponseWriter, _ *http.Request) {
		for chunk := make([]byte, 1<<20); ; {
			if _, err := response.Write(chunk); err != nil {
				return
			}
		}
	}))
	defer server.Close()
	location, err := locateInS3(t.Context(), fmt.Appendf(nil, `{"bucket": "b", "key": "k", "region": "us-east-1", "endpoints": {"s3": %q},
		"use_path_style": true, "access_key": "testing", "secret_key": "testing", "skip_metadata_api_check": true, "no_proxy": "*"}`, server.URL), defaultWorkspace)
	if err != nil {
		t.Fatal(err)
	}
	if _, diags := location.Read(t.Context()); !strings.Contains(diags.Error(), "s3://b/k failed: this is past the limit on a state") {
		t.Errorf("got %v", diags)
	}
}
