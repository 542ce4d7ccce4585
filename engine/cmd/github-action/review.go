package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// The artifact's name is also in action.yml. It holds no plan JSON, which has secrets in the clear.
const (
	artifactName    = "planlens-review"
	commentFile     = "comment.md"
	reportFile      = "report.html"
	pullRequestFile = "pull-request.txt"
)

// noReview takes the place of an earlier commit's review, which would otherwise pass for this one's.
const noReview = "**planlens could not review this commit.** The run's log says why.\n"

// review publishes whatever comes of reviewing the checkout, and only then fails for it.
func (j *job) review(ctx context.Context) error {
	artifact, err := os.MkdirTemp(j.getenv("RUNNER_TEMP"), artifactName+"-")
	if err != nil {
		return err
	}
	markdown, verdict := j.compare(ctx, filepath.Join(artifact, reportFile))
	if ctx.Err() != nil {
		return ctx.Err()
	}
	if markdown == "" {
		markdown = noReview
	}
	errs := []error{
		verdict,
		os.WriteFile(filepath.Join(artifact, commentFile), []byte(markdown), 0o600),
		j.appendTo("GITHUB_STEP_SUMMARY", markdown),
		j.setOutput("artifact", artifact),
	}
	if pull := j.event.PullRequest; pull != nil {
		errs = append(errs, os.WriteFile(filepath.Join(artifact, pullRequestFile), fmt.Append(nil, pull.Number), 0o600))
		if j.comment {
			errs = append(errs, j.commentOn(ctx, pull, markdown))
		}
	}
	return errors.Join(errs...)
}

// compare returns the Markdown if there is any, also beside the reason for which the step must fail.
func (j *job) compare(ctx context.Context, report string) (markdown string, verdict error) {
	base, err := j.baseCommit(ctx)
	if err != nil {
		return "", err
	}
	// The JSON has secrets in the clear, so it stays out of the artifact and is not left behind.
	private, err := os.MkdirTemp(j.getenv("RUNNER_TEMP"), "planlens-json-")
	if err != nil {
		return "", err
	}
	defer func() { verdict = errors.Join(verdict, os.RemoveAll(private)) }()
	documentFile := filepath.Join(private, "review.json")
	flags := []string{"-markdown", "-html=" + report, "-json-into=" + documentFile}
	if j.summary {
		flags = append(flags, "-summary")
	}
	text := j.planlens(ctx, base, flags...)
	j.log.quote(text.stderr)
	if text.stdout == "" {
		return "", fmt.Errorf("planlens gave no review (%w): %s", text.err, strings.TrimSpace(text.stderr))
	}
	document, err := os.ReadFile(documentFile)
	if errors.Is(err, fs.ErrNotExist) {
		return text.stdout, errors.New("planlens could make no review, and the job's summary says why")
	} else if err != nil {
		return text.stdout, err
	}
	destructive, err := destructiveRoots(document)
	if err != nil {
		return text.stdout, err
	}
	errs := []error{j.setOutput("changes", text.code != 0), j.setOutput("destroys", len(destructive) > 0)}
	if text.code != 0 && text.code != exitChanges {
		errs = append(errs, errors.New("the change brings an error, which the job's summary shows"))
	}
	if j.failOnDestroy && len(destructive) > 0 {
		errs = append(errs, fmt.Errorf("the change destroys or replaces objects, or may, in %s", strings.Join(destructive, ", ")))
	}
	return text.stdout, errors.Join(errs...)
}

const exitChanges = 2

// printed is what came of one run of planlens.
type printed struct {
	stdout, stderr string
	code           int
	err            error
}

func (j *job) planlens(ctx context.Context, base string, flags ...string) printed {
	args := append([]string{"review", "-base-ref=" + base, "-detailed-exitcode"}, flags...)
	if j.download {
		args = append(args, "-download")
	}
	for _, host := range j.allowedHosts {
		args = append(args, "-allow-host="+host)
	}
	var stdout, stderr bytes.Buffer
	command := exec.CommandContext(ctx, filepath.Join(j.getenv("RUNNER_TEMP"), "planlens", "bin", "planlens"), args...)
	command.Dir, command.Env, command.Stdout, command.Stderr = j.path, j.environment, &stdout, &stderr
	err := command.Run()
	return printed{stdout.String(), stderr.String(), command.ProcessState.ExitCode(), err}
}

func (j *job) commentOn(ctx context.Context, pull *pullRequest, markdown string) error {
	err := j.post(ctx, comment{pullRequest: pull.Number, commit: pull.Head.SHA, run: j.run, review: markdown})
	if refused, ok := errors.AsType[refusal](err); !ok || refused.status != http.StatusForbidden {
		return err
	}
	if pull.Head.Repository.ID != pull.Base.Repository.ID || j.getenv("GITHUB_ACTOR") == "dependabot[bot]" {
		j.log.annotate("notice", "This run's token only reads, so the review is in the job's summary. A workflow on workflow_run can post it.")
		return nil
	}
	return fmt.Errorf("%w. Give the job the permission \"pull-requests: write\", or set the input comment to false", err)
}
