package config

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// User is what only the user may choose: the programs and addresses that errlog calls, and the
// other projects that it reads. No committed file can set these.
// The variable in an env tag wins over the file.
type User struct {
	Embeddings Embeddings `toml:"embeddings"`
	Distiller  Distiller  `toml:"distiller"`
	Memory     Memory     `toml:"memory"`
}

// Memory is what search and recall read beyond this project.
type Memory struct {
	Also []string `toml:"also" doc:"Other repositories, or log files, whose errors search and recall also find. Each path is absolute or starts with ~/. They are only read."`
}

// Embeddings is a server to use in place of the built-in model.
type Embeddings struct {
	URL        string `toml:"url" env:"ERRLOG_EMBEDDINGS_URL" doc:"The base address of an OpenAI-compatible server, ending in /v1."`
	Model      string `toml:"model" env:"ERRLOG_EMBEDDINGS_MODEL" doc:"The embedding model on that server."`
	Dimensions int    `toml:"dimensions" doc:"The length of vector to ask for; 0 leaves it to the model."`
}

// Distiller is the model that distills transcripts.
type Distiller struct {
	Backend string `toml:"backend" env:"ERRLOG_WHY_BACKEND" doc:"The back end: claude, codex, api (Anthropic's) or openai (any compatible server)."`
	Program string `toml:"program" env:"ERRLOG_WHY_PROGRAM" doc:"The path of the claude or codex program, if it is not on PATH."`
	URL     string `toml:"url" env:"ERRLOG_WHY_URL" doc:"The base address of the back end's server."`
	Model   string `toml:"model" env:"ERRLOG_WHY_MODEL" doc:"The model to ask."`
}

// LoadUser reads errlog/config.toml in the user's configuration folder, then the environment.
func LoadUser() (User, error) {
	var u User
	if dir, err := os.UserConfigDir(); err == nil {
		name := filepath.Join(dir, "errlog", "config.toml")
		data, err := os.ReadFile(name)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return u, err
		}
		if err := DecodeTOML(name, data, &u); err != nil {
			return u, err
		}
	}
	for _, s := range Settings(&u) {
		if value := os.Getenv(s.Tag.Get("env")); value != "" {
			s.Value.SetString(value)
		}
	}
	return u, nil
}
