package ailog

import (
	"errors"
	"fmt"
	"io/fs"

	"github.com/errlog-dev/errlog/internal/sys/config"
	"github.com/errlog-dev/errlog/internal/sys/safefile"
)

// SettingsFile is ailog's settings file, at the repository's root.
const SettingsFile = "ailog.toml"

// Where a remote model's vectors are kept.
const (
	Cache  = "cache"  // in each clone
	Inline = "inline" // on the notes' lines
)

// Settings is the [ailog] table. Model is empty when there is no file.
type Settings struct {
	Storage    string `toml:"storage"`
	Model      string `toml:"model"`
	Dimensions int    `toml:"dimensions"`
}

// LoadSettings reads the settings under files.
func LoadSettings(files safefile.Dir) (Settings, error) {
	file := struct {
		Ailog Settings `toml:"ailog"`
	}{Settings{Storage: Cache}}
	data, err := files.Read(SettingsFile, config.MaxSize)
	if errors.Is(err, fs.ErrNotExist) {
		return file.Ailog, nil
	}
	if err == nil {
		err = config.DecodeTOML(SettingsFile, data, &file)
	}
	s := file.Ailog
	switch {
	case err != nil:
		return s, err
	case s.Storage != Cache && s.Storage != Inline:
		return s, fmt.Errorf("%s: storage is %q; it must be %s or %s", SettingsFile, s.Storage, Cache, Inline)
	case s.Dimensions < 0:
		return s, fmt.Errorf("%s: dimensions is %d; it must be positive", SettingsFile, s.Dimensions)
	}
	return s, nil
}
