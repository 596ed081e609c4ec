package main

import "testing"

func TestWord(t *testing.T) {
	if word[0] != 'u' {
		t.Fail()
	}
}
