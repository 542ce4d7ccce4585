package sandbox

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"strings"
	"testing"
)

// TestMain reports, in the run that LeaveNetwork starts, what can be reached from there.
func TestMain(m *testing.M) {
	if os.Getenv(marker) == "" {
		os.Exit(m.Run())
	}
	_, _, err := LeaveNetwork(context.Background(), nil, nil, nil)
	fmt.Println("error:", err)
	_, err = net.Dial("tcp", os.Args[1])
	fmt.Println("reaches the test's listener:", err == nil)
	box, _ := New()
	defer box.Close()
	if response, err := http.Get(box.URL); err == nil {
		fmt.Println("own server:", response.StatusCode, box.Refused())
		response.Body.Close()
	}
}

func TestLeaveNetwork(t *testing.T) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	var out bytes.Buffer
	done, code, err := LeaveNetwork(t.Context(), []string{listener.Addr().String()}, &out, &out)
	if errors.Is(err, ErrNoNamespace) || strings.Contains(out.String(), ErrNoNamespace.Error()) {
		t.Skip(ErrNoNamespace)
	}
	const want = "error: <nil>\nreaches the test's listener: false\nown server: 404 1\n"
	if !done || code != 0 || err != nil || out.String() != want {
		t.Errorf("got %v, %d, %v and\n%s", done, code, err, &out)
	}
}
