//go:build external

package main_test

func init() { withServers = true }
