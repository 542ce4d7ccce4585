package compare

// journal has the steps by which one instance or output of the later revision came by its stand-ins. Which text a term gets depends on what was spelt
// before it, so a result that is kept for the next plan holds only if these steps have the same answers there.
type journal []spellingStep

// spellingStep is the claim of a text or, if digest is set, the look-up of a term's text.
type spellingStep struct {
	digest, text string
	claimed      standIn
	// isOwn is set if the claim was granted, or if the term had no text before.
	isOwn bool
}

func (s *speller) noteClaim(text string, claimed standIn, isGranted bool) {
	if s.base == nil {
		return
	}
	if _, isOfBase := s.base.standIns[text]; !isOfBase {
		s.journal = append(s.journal, spellingStep{text: text, claimed: claimed, isOwn: isGranted})
	}
}

func (s *speller) noteText(digest, text string, isNew bool) {
	if s.base != nil && s.base.byDigest[digest] == "" {
		s.journal = append(s.journal, spellingStep{digest: digest, text: text, isOwn: isNew})
	}
}

// takeJournal returns the steps since it was last called.
func (s *speller) takeJournal() (taken journal) {
	taken, s.journal = s.journal, nil
	return taken
}

// replay takes the steps of an earlier plan again. It reports false, and changes nothing, if one would now have another answer.
func (s *speller) replay(steps journal) bool {
	var claims, texts []string
	for _, step := range steps {
		var agrees bool
		if step.digest == "" {
			earlier, isTaken := s.standIns[step.text]
			if agrees = step.isOwn == (!isTaken || earlier.signature == step.claimed.signature); !isTaken {
				s.standIns[step.text], claims = step.claimed, append(claims, step.text)
			}
		} else if text, isSpelt := s.byDigest[step.digest]; isSpelt {
			agrees = text == step.text
		} else {
			s.byDigest[step.digest], texts, agrees = step.text, append(texts, step.digest), step.isOwn
		}
		if !agrees {
			s.withdraw(claims, texts)
			return false
		}
	}
	return true
}

func (s *speller) withdraw(texts, digests []string) {
	for _, text := range texts {
		delete(s.standIns, text)
	}
	for _, digest := range digests {
		delete(s.byDigest, digest)
	}
}
