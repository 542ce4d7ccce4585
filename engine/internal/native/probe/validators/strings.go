package validators

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/zclconf/go-cty/cty"

	"github.com/planlens/planlens/engine/internal/offline/pack/format"
	"github.com/planlens/planlens/engine/internal/offline/pack/validate"
)

// longText is longer than most strings with a limit may be.
const longText = 4200

const anARN = "arn:aws:iam::123456789012:role/Some_role-1"

// refusals returns the errors for a string, without the string itself in them. That the string could be empty instead is not an error of its own.
func (s *study) refusals(text string) (errors []string) {
	for _, message := range s.try(cty.StringVal(text)) {
		if len(text) >= len(s.word) {
			message = strings.ReplaceAll(message, text, "")
		}
		if !strings.Contains(message, "to be an empty string") {
			errors = append(errors, message)
		}
	}
	return errors
}

// onlyRefusal returns the error for a string, if there is exactly one.
func (s *study) onlyRefusal(text string) string {
	if errors := s.refusals(text); len(errors) == 1 {
		return errors[0]
	}
	return ""
}

func (s *study) accepts(text string) bool { return len(s.try(cty.StringVal(text))) == 0 }

func (s *study) guessStrings() {
	isChoice := s.guessChoices(s.refusals(s.word), cty.String)
	if !isChoice && !s.guessSyntax(s.onlyRefusal(s.word)) {
		s.guessLength()
		s.guessCharacters()
	}
	if len(s.guesses) > 0 {
		for _, other := range []string{"*", "0", anARN} {
			s.accepts(other)
		}
	}
	if !s.accepts("") {
		s.guess(func(valid *format.Validator) {
			if validate.Scalar(valid, cty.StringVal("")) == "" {
				valid.Shortest = 1
			}
		})
	}
}

type stringSyntax struct {
	name    string
	message *regexp.Regexp
	samples []string
}

// syntaxes are the messages of well-known validators, each with a string that they accept.
var syntaxes = sync.OnceValue(func() []stringSyntax {
	return []stringSyntax{
		{validate.ARN, regexp.MustCompile(`arn: invalid prefix|cannot be parsed as an ARN`), []string{anARN}},
		{validate.Base64, regexp.MustCompile(`to be a base64 string|must be base64-encoded`), []string{"YQ==", "YQ", "-_-_"}},
		{validate.CIDR, regexp.MustCompile(`invalid CIDR address|is not a valid CIDR block|cannot be parsed as a CIDR`), []string{"10.0.0.1", "2001:db8::1"}},
		{validate.IP, regexp.MustCompile(`to contain a valid IP(v[46] address)?, got`), []string{"10.0.0.1", "10.0.0.0/16"}},
		{validate.JSON, regexp.MustCompile(`contains an invalid JSON|is not valid JSON string format`), []string{"{}", "a: b"}},
		{validate.ResourceID, regexp.MustCompile(`Expected an? [\w ]+ ID that matched|parsing Azure ID`), nil},
		{validate.Timestamp, regexp.MustCompile(`to be a valid RFC3339 date|is not valid RFC3339 string format`), []string{"2030-01-02T15:04:05Z", "2030-01-02"}},
		{validate.URL, regexp.MustCompile(`to have a host, got`), []string{"https://example.com", "example.com"}},
		{validate.UUID, regexp.MustCompile(`to be a valid UUID, got`), []string{"11111111-1111-4111-8111-111111111111"}},
	}
})

var givesPattern = regexp.MustCompile(`(?:doesn't match regexp|to match regular expression) (` + quotedWord.String() + `)|must match regular expression '(.*)', got`)

func (s *study) guessSyntax(message string) bool {
	for _, syntax := range syntaxes() {
		if !syntax.message.MatchString(message) {
			continue
		}
		for _, sample := range syntax.samples {
			s.accepts(sample)
		}
		s.guess(func(valid *format.Validator) { valid.Syntax = syntax.name })
		if syntax.name == validate.CIDR && s.refusesHostBits() {
			s.guess(func(valid *format.Validator) { valid.Syntax = validate.Network })
		}
		return true
	}
	return s.guessPattern(message)
}

func (s *study) refusesHostBits() (refuses bool) {
	for _, pair := range [][2]string{{"10.0.0.0/16", "10.0.0.1/16"}, {"10.0.0.0/28", "10.0.0.1/28"}, {"2001:db8::/56", "2001:db8::1/56"}} {
		if s.accepts(pair[0]) && !s.accepts(pair[1]) {
			refuses = true
		}
	}
	return refuses
}

func (s *study) guessPattern(message string) bool {
	match := givesPattern.FindStringSubmatch(message)
	if match == nil {
		return false
	}
	source := match[2]
	if match[1] != "" {
		source, _ = strconv.Unquote(match[1])
	}
	pattern, err := regexp.Compile(source)
	if err == nil && source != "" {
		s.guess(func(valid *format.Validator) { valid.Pattern = pattern })
	}
	return true
}

var (
	aboutLength = regexp.MustCompile(`(?i)length|characters|long`)
	wholeNumber = regexp.MustCompile(`\b\d+\b`)
)

func (s *study) ofLength(length int) string {
	return strings.Repeat(s.word, length/len(s.word)+1)[:length]
}

// guessLength tries the numbers in the error for a long string as bounds.
func (s *study) guessLength() {
	message := s.onlyRefusal(s.ofLength(longText))
	if s.guessPattern(message) || !aboutLength.MatchString(message) {
		return
	}
	var numbers []int
	for _, text := range wholeNumber.FindAllString(message, 8) {
		if bound, _ := strconv.Atoi(text); bound > 1 && bound < longText {
			numbers = append(numbers, bound)
		}
	}
	if len(numbers) == 0 {
		return
	}
	isBound := func(length, step int) bool {
		return s.accepts(s.ofLength(length)) && s.onlyRefusal(s.ofLength(length+step)) != ""
	}
	least, most := slices.Min(numbers), slices.Max(numbers)
	if isBound(most, 1) {
		s.guess(func(valid *format.Validator) { valid.Longest = most })
	}
	if least < most && isBound(least, -1) {
		s.guess(func(valid *format.Validator) { valid.Shortest = least })
	}
}

// namesCharacters matches a message that lists all the characters which a string may have.
var namesCharacters = regexp.MustCompile(`(?i)\bonly\b.*(letter|alphanumeric|character)|(letter|alphanumeric|character).*\bonly\b|must match \[`)

// characters are those that names often must not have, each with what a message would say if it allowed them anywhere.
var characters = []struct {
	character string
	isAllowed func(message string) bool
}{
	{"A", func(message string) bool {
		return !strings.Contains(message, "lower") || strings.Contains(message, "upper")
	}},
	{" ", regexp.MustCompile(`space|\\s`).MatchString},
	{"_", regexp.MustCompile(`underscore|\W_|_\W|\\w`).MatchString},
	{"-", regexp.MustCompile(`hyphen|dash|minus|\W-|-\W`).MatchString},
}

func (s *study) guessCharacters() {
	amid := func(text string) string { return s.word[:3] + text + s.word[3:] }
	if !s.accepts(s.word) {
		return
	}
	message := s.onlyRefusal(amid("A b_c-"))
	if s.guessPattern(message) || !namesCharacters.MatchString(message) {
		return
	}
	for _, kind := range characters {
		if !kind.isAllowed(strings.ToLower(message)) && s.onlyRefusal(amid(kind.character)) == message {
			s.guess(func(valid *format.Validator) { valid.Forbidden += kind.character })
		}
	}
}
