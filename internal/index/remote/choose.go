package remote

import (
	"cmp"
	"os"
	"strings"

	"github.com/errlog-dev/errlog/internal/format/ailog"
	"github.com/errlog-dev/errlog/internal/sys/config"
	"github.com/errlog-dev/errlog/internal/sys/safefile"
	"github.com/errlog-dev/errlog/internal/text/hint"
)

// The variables that hold the keys.
const (
	VoyageKey = "VOYAGE_API_KEY"
	ServerKey = "ERRLOG_EMBEDDINGS_KEY"
)

// Choose returns the client that the user has asked for, or nil for the
// built-in model. The user's own settings come first. The committed ailog.toml
// can only pick one of Voyage's models, for someone who has a key to them.
func Choose(files safefile.Dir) (*Client, error) {
	user, err := config.LoadUser()
	if err != nil {
		return nil, err
	}
	c := &Client{URL: strings.TrimRight(user.Embeddings.URL, "/"), Model: user.Embeddings.Model, Dimensions: user.Embeddings.Dimensions}
	key := strings.TrimSpace(os.Getenv(VoyageKey))
	switch {
	case c.Model == "" && c.URL != "":
		return nil, hint.New("the embeddings server has no model", "set ERRLOG_EMBEDDINGS_MODEL")
	case c.Model != "" && !c.voyage():
		if c.URL == "" {
			return nil, hint.New("the embeddings model has no server", "set ERRLOG_EMBEDDINGS_URL, as in http://localhost:11434/v1")
		}
		c.Key = strings.TrimSpace(os.Getenv(ServerKey))
		return c, nil
	case key == "" && c.Model != "":
		return nil, hint.New("the embeddings model needs a key", "set "+VoyageKey)
	case key == "":
		return nil, nil
	}

	settings, err := ailog.LoadSettings(files)
	if err != nil {
		return nil, err
	}
	if c.Model = cmp.Or(c.Model, settings.Model); !c.voyage() {
		return nil, nil
	}
	if c.Model == settings.Model {
		c.Dimensions = cmp.Or(c.Dimensions, settings.Dimensions)
	}
	c.Key = key
	if strings.HasPrefix(key, "al-") {
		c.URL = cmp.Or(c.URL, "https://ai.mongodb.com/v1")
	}
	c.URL = cmp.Or(c.URL, "https://api.voyageai.com/v1")
	return c, nil
}
