package limits

// MayBeTooDeep is false of a text that has too few brackets and operators in all for CheckSyntax to refuse it.
func MayBeTooDeep(text []byte) bool {
	// The brace of a directive counts twice until it is closed.
	brackets, operators := 1, 0
	for _, c := range text {
		switch c {
		case '[':
			brackets, operators = brackets+1, operators+1
		case '(', '{':
			brackets++
		case '+', '-', '*', '/', '%', '=', '<', '>', '&', '|', '!', '?':
			operators++
		}
	}
	return SyntaxDepth.Check(brackets) != nil || OperatorChain.Check(operators) != nil
}
