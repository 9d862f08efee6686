package scenario

import (
	"crypto/rand"
	"encoding/base64"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"time"

	"terraform-provider-custom/cmd/internal/jsoncheck"
	"terraform-provider-custom/cmd/internal/servers"
	"terraform-provider-custom/cmd/internal/testapi"
)

func init() {
	backends["json-server"] = openJSONServer
	backends["meilisearch"] = openMeilisearch
	backends["gitea"] = openGitea
	apiCommands["fill"] = (*script).fillCollection
	apiCommands["until"] = (*script).pollUntil
}

// ownServer starts a server for one script. That suits those which start at once, and which have
// no accounts to keep the objects of scripts apart.
func (s *script) ownServer(name string, args []string) *servers.Server {
	s.usage(len(args) == 0, "api start "+name)
	server, err := servers.Start(name)
	s.Check(err)
	s.Defer(server.Stop)
	return server
}

func openJSONServer(s *script, token *string, args []string) http.Handler {
	*token = ""
	return testapi.Proxy(s.ownServer("json-server", args).URL)
}

func openMeilisearch(s *script, token *string, args []string) http.Handler {
	server := s.ownServer("meilisearch", args)
	*token = server.Secret
	return testapi.Proxy(server.URL)
}

var sharedGitea = sync.OnceValues(func() (*servers.Server, error) { return servers.Start("gitea") })

// openGitea gives the script a user of its own on the one Gitea of this run. All users share the
// names of organisations, so $ORG is one that no other script has.
func openGitea(s *script, token *string, args []string) http.Handler {
	s.usage(len(args) == 0, "api start gitea")
	server, err := sharedGitea()
	s.Check(err)
	gitea := testapi.Proxy(server.URL)
	post := func(user, path, body string) map[string]any {
		credentials := base64.StdEncoding.EncodeToString([]byte(user + ":" + server.Secret))
		reply := testapi.Call(gitea, http.MethodPost, "/api/v1"+path, http.Header{"Authorization": {"Basic " + credentials}}, body)
		s.expect(false, reply.Code == http.StatusCreated, "201 from %s, but the answer is %d %s", path, reply.Code, reply.Body)
		object, _ := s.decode(reply.Body.String()).(map[string]any)
		return object
	}
	user := "u" + strings.ToLower(rand.Text()[:10])
	post("operator", "/admin/users", fmt.Sprintf(`{"username": %q, "email": "%[1]s@example.test", "password": %q, "must_change_password": false}`, user, server.Secret))
	*token, _ = post(user, "/users/"+user+"/tokens", `{"name": "scenario", "scopes": ["all"]}`)["sha1"].(string)
	s.Setenv("ORG", user+"-org")
	s.Setenv("TF_VAR_organization", user+"-org")
	return gitea
}

// fillCollection creates objects behind Terraform's back. In the fields, {n} counts from 1.
func (s *script) fillCollection(neg bool, args []string) {
	s.usage(!neg && len(args) > 2, "api fill N /PATH FIELD...")
	count, err := strconv.Atoi(args[0])
	s.Check(err)
	body := s.body(args[2:])
	for n := 1; n <= count; n++ {
		reply := testapi.Call(s.runningAPI().backend, http.MethodPost, args[1], s.api.header, strings.ReplaceAll(body, "{n}", strconv.Itoa(n)))
		s.expect(false, reply.Code/100 == 2, "object %d, but the answer is %d %s", n, reply.Code, reply.Body)
	}
}

// pollUntil reads behind Terraform's back until the reply passes the checks.
func (s *script) pollUntil(neg bool, args []string) {
	s.usage(!neg && len(args) > 1, "api until /PATH CHECK...")
	checks, deadline := s.checks(args[1:]), time.Now().Add(time.Minute)
	for {
		reply := testapi.Call(s.runningAPI().backend, http.MethodGet, args[0], s.api.header, "")
		if document, err := jsoncheck.Decode(reply.Body.Bytes()); err == nil && checks.Verify(document) == nil {
			return
		}
		s.expect(false, time.Now().Before(deadline), "such a reply within a minute; the last is %d %s", reply.Code, reply.Body)
		time.Sleep(20 * time.Millisecond)
	}
}
